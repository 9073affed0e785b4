"""Select a parser by file suffix, and read any supported file as rows of strings."""

from collections.abc import Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.archive import open_archived_table
from ssr_ingest.formats.read_context import get_read_context, open_read_context
from ssr_ingest.formats.table import NumberedRow, Table, build_table

# Each module defines `read_rows(path, expected_columns)`. They are imported lazily, because their
# dependencies are slow to import.
PARSER_MODULES = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], "delimited"),
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
    ".xls": "xls",
    ".ods": "ods",
    **dict.fromkeys([".jsonl", ".ndjson"], "json_lines"),
    ".json": "json_array",
    **dict.fromkeys([".sav", ".dta"], "spss_stata"),
    ".parquet": "parquet",
}
SUPPORTED_SUFFIXES = (*PARSER_MODULES, ".zip")
# Such a file often accompanies a table in another format, as its metadata or its source.
SECONDARY_SUFFIXES = frozenset({".json", ".xls", ".ods"})


def import_parser(suffix: str) -> ModuleType:
    """Import the module that parses files with `suffix`, a key of PARSER_MODULES."""
    return import_module(f"{__package__}.{PARSER_MODULES[suffix]}")


def read_rows(
    path: Path, expected_columns: Sequence[str], max_rows: int | None = None
) -> list[NumberedRow]:
    """Return the non-blank rows of the file, including its header, up to `max_rows`.

    `expected_columns` are normalized column names, used to select the delimiter or worksheet.
    Only a read without `max_rows` leaves notes, since a preview may select another worksheet.
    """
    context = get_read_context()
    if max_rows is not None:
        with open_read_context(context.sheets, []):
            return _parse_file(path, expected_columns, max_rows)
    rows = _parse_file(path, expected_columns, None)
    if rows and is_possibly_truncated(path):
        context.add_note(
            f"{path.name} has no final line end, so its last row, row {rows[-1][0]}, may be "
            "truncated. If it is, load the complete file."
        )
    return rows


def _parse_file(
    path: Path, expected_columns: Sequence[str], max_rows: int | None
) -> list[NumberedRow]:
    if (suffix := path.suffix.lower()) not in SUPPORTED_SUFFIXES:
        raise SsrError(f"{path} cannot be read. Save it as one of {', '.join(SUPPORTED_SUFFIXES)}.")
    limits.validate_limit(path, path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
    if suffix == ".zip":
        with open_archived_table(path, {*PARSER_MODULES}, SECONDARY_SUFFIXES) as table_path:
            return _parse_file(table_path, expected_columns, max_rows)
    parser = import_parser(suffix)
    try:
        rows = limits.iter_validated_rows(path, parser.read_rows(path, expected_columns))
        return list(islice(((number, cells) for number, cells in rows if any(cells)), max_rows))
    except SsrError, MemoryError, PermissionError:
        raise
    except Exception as error:
        raise SsrError(f"{path} is damaged, or not a {path.suffix} file: {error}") from error


def read_table(path: Path, required_columns: Sequence[str]) -> Table:
    """Read the file as a Table. Raise SsrError if it lacks any of `required_columns`."""
    return build_table(path, read_rows(path, required_columns), required_columns)


def read_variable_labels(path: Path) -> list[str] | None:
    """Return the variable labels of an SPSS or Stata file, or None for any other format."""
    if (suffix := path.suffix.lower()) == ".zip":
        with open_archived_table(path, {*PARSER_MODULES}, SECONDARY_SUFFIXES) as table_path:
            return read_variable_labels(table_path)
    if PARSER_MODULES[suffix] != "spss_stata":
        return None
    return list(import_parser(suffix).read_variable_labels(path))


def is_possibly_truncated(path: Path) -> bool:
    """Return whether `path` is a delimited file that ends without a newline or closing quote."""
    if PARSER_MODULES.get(path.suffix.lower()) != "delimited":
        return False
    with path.open("rb") as file:
        # The last character is two bytes in UTF-16, one of which is NUL.
        file.seek(max(0, path.stat().st_size - 2))
        return not file.read().strip(b"\0").endswith((b"\n", b"\r", b'"'))
