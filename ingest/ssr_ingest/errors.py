"""Exceptions whose messages are shown to the user."""

from typing import Any

# What the fix achieves, and the load options to change, by name.
type SuggestedFix = tuple[str, dict[str, Any]]


class SsrError(Exception):
    """An error that the user can fix. The message names the invalid value and the fix."""


class ValidationError(SsrError):
    """An input file was rejected, and one of `suggested_fixes` may allow it to load.

    The code that knows the original command formats each fix as a complete command.
    """

    def __init__(self, message: str, *suggested_fixes: SuggestedFix) -> None:
        super().__init__(message)
        self.suggested_fixes = suggested_fixes
