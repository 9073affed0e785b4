"""The layout of the state directory, and its writer lock."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ssr_ingest.errors import SsrError

# Long enough for `ssr status` to release the lock.
LOCK_TIMEOUT_SECONDS = 2
RESERVE_BYTES = 4096


def copy_permissions(source: Path, destination: Path) -> None:
    """Copy the mode of `source` to `destination`, and its owner and group if permitted."""
    shutil.copymode(source, destination)
    with suppress(PermissionError):
        os.chown(destination, source.stat().st_uid, source.stat().st_gid)


def get_shared_cache_directory() -> Path:
    """Return the cache directory that all warehouses share. It never holds survey data."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SSR_CACHE") or user_cache_path("ssr-warehouse"))


@dataclass(frozen=True)
class WarehousePaths:
    """The paths inside one state directory, `root`."""

    root: Path

    @classmethod
    def from_directory(cls, directory: Path | str | None = None) -> WarehousePaths:
        """Use `directory` as the root, or else $SSR_HOME, or else ./warehouse."""
        root = Path(directory or os.environ.get("SSR_HOME") or "warehouse")
        return cls(root.expanduser().resolve())

    @property
    def database_path(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def settings_path(self) -> Path:
        return self.root / "ssr.yml"

    @property
    def inbox_directory(self) -> Path:
        return self.root / "inbox"

    @property
    def dbt_directory(self) -> Path:
        return self.root / "dbt"

    @property
    def cache_directory(self) -> Path:
        return self.root / "cache"

    @property
    def erasure_marker_path(self) -> Path:
        return self.root / "erasure-unfinished"

    @property
    def reserve_path(self) -> Path:
        """A file that reserves space for the erasure marker, so a full disk can record one."""
        return self.root / "ssr.reserve"

    @property
    def published_directory(self) -> Path:
        return self.root / "published"

    @property
    def current_link(self) -> Path:
        return self.published_directory / "current"

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Create the state directory and hold its exclusive writer lock inside the block.

        The operating system releases the lock if the process dies.
        """
        from filelock import FileLock, Timeout

        if sys.platform == "win32":
            raise SsrError("ssr requires symbolic links. On Windows, run it under WSL.")
        self.inbox_directory.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "ssr.lock", timeout=LOCK_TIMEOUT_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise SsrError(
                f"Another ssr command is writing to {self.root}. Try again when it has finished."
            ) from None
        try:
            with suppress(OSError):
                if not self.reserve_path.exists() or not self.reserve_path.stat().st_size:
                    self.reserve_path.write_bytes(b" " * RESERVE_BYTES)
            yield
        finally:
            lock.release()
