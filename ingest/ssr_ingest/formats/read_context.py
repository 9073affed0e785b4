"""Settings for the parsers during one load, and the notes that they leave for the user."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadContext:
    # The worksheets that the user has named. If empty, the parser selects them.
    sheets: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)

    def add_note(self, note: str) -> None:
        """Add `note` once, although a load may parse a file several times."""
        if note not in self.notes:
            self.notes.append(note)


_CONTEXT: ContextVar[ReadContext | None] = ContextVar("read_context", default=None)


@contextmanager
def open_read_context(sheets: Sequence[str], notes: list[str]) -> Iterator[None]:
    """Inside the block, parsers read `sheets` and append to `notes`."""
    token = _CONTEXT.set(ReadContext(sheets, notes))
    try:
        yield
    finally:
        _CONTEXT.reset(token)


def get_read_context() -> ReadContext:
    return _CONTEXT.get() or ReadContext()
