"""Load the new entries of the inbox. An invalid entry is quarantined, and blocks no other."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ssr_ingest.batches.discovery import (
    TABLE_NAMES,
    InputBatch,
    find_batch,
    is_table_file,
    is_visible,
)
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.table import normalize_column_name
from ssr_ingest.storage.database import (
    Connection,
    fetch_records,
    fetch_scalar,
    get_last_batch_id,
    insert_rows,
    open_transaction,
)

# If an entry was modified this recently, wait this long to detect a write in progress.
DEBOUNCE_SECONDS = 1


@dataclass(frozen=True)
class InboxEntry:
    """A file or batch directory in the inbox. `survey_id` is empty for a file at the top level."""

    path: Path
    survey_id: str

    @property
    def files(self) -> list[Path]:
        if self.path.is_dir():
            return sorted(filter(is_table_file, self.path.iterdir()))
        return [self.path]

    @property
    def signature(self) -> str:
        """The name, size and modification time of each file, for detecting changes."""
        return repr(
            [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in self.files]
        )

    @property
    def modified_at(self) -> float:
        return max((file.stat().st_mtime for file in self.files), default=0)


def list_inbox_entries(inbox: Path) -> list[InboxEntry]:
    """Return each batch under inbox/<survey>/, oldest first, so that corrections load last."""
    entries = []
    for directory in sorted(filter(is_visible, inbox.glob("*/"))):
        paths = [path for path in directory.iterdir() if is_visible(path) and path.exists()]
        # Files such as questions.csv make the survey's directory itself a batch.
        table_paths = [
            path
            for path in paths
            if is_table_file(path) and normalize_column_name(path.stem) in TABLE_NAMES
        ]
        if table_paths:
            entries.append(InboxEntry(directory, directory.name))
        entries += sorted(
            (InboxEntry(path, directory.name) for path in paths if path not in table_paths),
            key=lambda entry: (entry.modified_at, entry.path.name),
        )
    return entries + [
        InboxEntry(path, "") for path in sorted(inbox.glob("*")) if is_table_file(path)
    ]


def load_inbox(
    connection: Connection, entries: list[InboxEntry], load: Callable[[InputBatch], object]
) -> list[str]:
    """Call `load` for each new or changed entry, and record the outcomes in raw.inbox.

    Returns a message for each newly quarantined entry. No file is moved.
    """
    stored_by_path = {row["path"]: row for row in fetch_records(connection, "from raw.inbox")}
    signatures = {entry: entry.signature for entry in entries}
    initial_batch_id = get_last_batch_id(connection)

    def has_changed(entry: InboxEntry) -> bool:
        return stored_by_path.get(str(entry.path), {}).get("signature") != signatures[entry]

    def should_retry(entry: InboxEntry) -> bool:
        # A later batch may have supplied what a quarantined entry lacked, such as its questions.
        stored = stored_by_path.get(str(entry.path), {})
        return bool(stored.get("set_aside_reason")) and stored["last_batch_id"] != initial_batch_id

    pending = [entry for entry in entries if has_changed(entry) or should_retry(entry)]
    if any(abs(time.time() - entry.modified_at) < DEBOUNCE_SECONDS for entry in pending):
        time.sleep(DEBOUNCE_SECONDS)
    errors: dict[InboxEntry, str | None] = {}
    # Retry while any entry succeeds, because an entry may precede the one that has its questions.
    while pending:
        for entry in pending:
            errors[entry] = _try_load_entry(connection, entry, signatures[entry], load)
        failed = [entry for entry in pending if errors[entry]]
        if len(failed) == len(pending):
            break
        pending = failed

    final_batch_id = get_last_batch_id(connection)
    rows = [
        {
            "path": str(entry.path),
            "signature": signatures[entry],
            "set_aside_reason": error,
            "last_batch_id": final_batch_id,
        }
        for entry, error in errors.items()
    ]
    deleted_paths = [path for path in stored_by_path if not Path(path).exists()]
    if stale_paths := [row["path"] for row in rows] + deleted_paths:
        with open_transaction(connection):
            connection.execute("delete from raw.inbox where list_contains(?, path)", [stale_paths])
            insert_rows(connection, "raw.inbox", rows)
    return [
        f"Set aside: {error}" for entry, error in errors.items() if error and has_changed(entry)
    ]


def _try_load_entry(
    connection: Connection, entry: InboxEntry, signature: str, load: Callable[[InputBatch], object]
) -> str | None:
    """Load `entry` unless it is an erased batch. Return the error message if that fails."""
    if not entry.survey_id:
        return (
            f"{entry.path} belongs to no survey. Move it into a directory named after its survey."
        )
    if entry.signature != signature:
        return f"{entry.path} is still being written. The next run will load it."
    try:
        batch = find_batch(entry.path, entry.survey_id)
        tombstone_query = "select count(*) from raw.forgotten where key = raw.content_key(?)"
        if not fetch_scalar(connection, tombstone_query, [batch.survey_id + batch.content_hash]):
            load(batch)
    except (SsrError, PermissionError) as error:
        return str(error)
    return None
