"""The marker file of a pending erasure: its request, and whether its rows are deleted yet."""

import json
import os
from dataclasses import dataclass
from typing import Any

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError

ROWS_DELETED_SUFFIX = "\nrows deleted"


@dataclass(frozen=True)
class PendingErasure:
    """`request` is None if an earlier release wrote the marker without recording one."""

    request: dict[str, Any] | None
    are_rows_deleted: bool


def record_erasure(paths: WarehousePaths, request: dict[str, Any]) -> None:
    """Write `request` to the erasure marker, durably and atomically."""
    # Overwriting the preallocated reserve file in place succeeds even on a full disk.
    try:
        paths.reserve_path.touch()
        with paths.reserve_path.open("r+") as file:
            json.dump(request, file)
            file.truncate()
            os.fsync(file.fileno())
    except OSError as error:
        paths.reserve_path.unlink(missing_ok=True)
        raise SsrError(
            f"Nothing was erased, because the request could not be recorded: {error}. "
            "Fix that error, then run the command again."
        ) from None
    paths.reserve_path.replace(paths.erasure_marker_path)


def record_rows_deleted(paths: WarehousePaths) -> None:
    """Mark the request as executed. A later load may reuse its batch id or its survey name."""
    with paths.erasure_marker_path.open("a") as file:
        file.write(ROWS_DELETED_SUFFIX)
        file.flush()
        os.fsync(file.fileno())


def read_pending_erasure(paths: WarehousePaths) -> PendingErasure | None:
    """Return the erasure that is recorded and unfinished, if there is one."""
    try:
        text = paths.erasure_marker_path.read_text()
    except FileNotFoundError:
        return None
    request_json = text.partition("\n")[0]
    return PendingErasure(json.loads(request_json or "null"), text.endswith(ROWS_DELETED_SUFFIX))


def validate_no_pending_erasure(paths: WarehousePaths) -> None:
    """Raise SsrError if an erasure is unfinished. Call this before reading out any stored text."""
    if paths.erasure_marker_path.exists():
        raise SsrError(
            f"An erasure is unfinished in {paths.root}, so no results or answers can be read, "
            "exported or sent. Run `ssr publish` to finish it."
        )
