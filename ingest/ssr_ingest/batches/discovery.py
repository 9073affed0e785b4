"""Find the files of an input batch, and the table that each contains."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.registry import SECONDARY_SUFFIXES, SUPPORTED_SUFFIXES
from ssr_ingest.formats.table import normalize_column_name

TABLE_NAMES = (
    "questions",
    "responses",
    "anchors",
    "llm_ratings",
    "similarities",
    "labels",
    "targets",
    "themes",
    "theme_labels",
)


@dataclass(frozen=True)
class InputBatch:
    """The files that are loaded in one transaction. `files` maps table names to paths."""

    path: Path
    survey_id: str
    files: dict[str, Path]
    # False if `survey_id` was derived from the name of `path`.
    has_explicit_survey_id: bool = True
    # Files that are named after a table, but accompany `files` and are not loaded.
    ignored_files: tuple[Path, ...] = ()

    @cached_property
    def file_hashes(self) -> dict[str, str]:
        """The SHA-256 digest of each file, by table name."""
        hashes = {}
        for table_name, path in sorted(self.files.items()):
            limits.validate_limit(path, path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
            with path.open("rb") as file:
                hashes[table_name] = hashlib.file_digest(file, "sha256").hexdigest()
        return hashes

    @property
    def modified_at(self) -> float:
        return max(path.stat().st_mtime for path in self.files.values())

    @property
    def content_hash(self) -> str:
        return hashlib.sha256(repr(self.file_hashes).encode()).hexdigest()


def find_batch(path: Path, survey_id: str | None = None) -> InputBatch:
    """Return the batch at `path`: a directory of tables, a single table, or an export.

    `survey_id` defaults to the name of the directory or the stem of the file.
    """
    path = path.resolve()
    if path.is_file():
        stem = normalize_column_name(path.stem)
        table_name = stem if stem in TABLE_NAMES else "responses"
        return InputBatch(
            path, survey_id or path.stem, {table_name: path}, has_explicit_survey_id=bool(survey_id)
        )
    if not path.is_dir():
        raise SsrError(f"{path} does not exist.")
    table_names = {
        file: table_name
        for file in sorted(path.iterdir())
        if (table_name := normalize_column_name(file.stem)) in TABLE_NAMES and is_table_file(file)
    }
    ignored_files = tuple(file for file in table_names if _is_companion_file(file, table_names))
    files: dict[str, Path] = {}
    for file, table_name in table_names.items():
        if file in ignored_files:
            continue
        if table_name in files:
            raise SsrError(f"{path} holds both {files[table_name].name} and {file.name}. Keep one.")
        files[table_name] = file
    if not files:
        raise SsrError(
            f"{path} has no responses.csv. A batch holds questions.csv and responses.csv."
        )
    return InputBatch(path, survey_id or path.name, files, ignored_files=ignored_files)


def _is_companion_file(file: Path, table_names: dict[Path, str]) -> bool:
    """Return whether `file` is the source or the metadata of the other files in `table_names`."""
    primary_names = {
        name for path, name in table_names.items() if path.suffix.lower() not in SECONDARY_SUFFIXES
    }
    # A survey tool's questions.json or labels.json describes the survey in the tool's own schema.
    if file.suffix.lower() == ".json" and table_names[file] != "responses":
        return bool(primary_names)
    return file.suffix.lower() in SECONDARY_SUFFIXES and table_names[file] in primary_names


def is_table_file(path: Path) -> bool:
    """Return whether `path` is a visible file in a supported format.

    Most .json files are not tables, so one counts only if it is named after a table.
    """
    if path.suffix.lower() == ".json" and normalize_column_name(path.stem) not in TABLE_NAMES:
        return False
    return path.suffix.lower() in SUPPORTED_SUFFIXES and is_visible(path) and path.is_file()


def is_visible(path: Path) -> bool:
    """Return False for a dotfile, and for an editor's lock file such as `~$book.xlsx`."""
    return not path.name.startswith((".", "~"))
