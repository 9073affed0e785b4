"""Convert JSON objects to rows. A nested object becomes columns with dotted names."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.read_context import get_read_context
from ssr_ingest.formats.table import NumberedRow, format_cell, format_names

type JsonObject = dict[str, object]
# The keys that lead to a value, outermost first.
type KeyPath = tuple[str, ...]

# What exporters write in the place of a nested object that a record lacks.
EMPTY_VALUES: tuple[object, ...] = (None, "", {}, [])


def iter_object_rows(
    path: Path, numbered_objects: Iterable[tuple[int, JsonObject]]
) -> Iterator[NumberedRow]:
    """Yield the union of the objects' dotted keys as row 0, then each object with its number."""
    column_indexes: dict[KeyPath, int] = {}
    records: dict[int, dict[int, object]] = {}
    object_list_keys: dict[KeyPath, None] = {}
    for row_number, json_object in numbered_objects:
        record = records[row_number] = {}
        for keys, value in iter_leaves(json_object):
            if keys not in column_indexes:
                column_indexes[keys] = len(column_indexes)
                _validate_column(path, keys, len(column_indexes))
            record[column_indexes[keys]] = value
            if is_object_list(value):
                object_list_keys[keys] = None
        limits.validate_shape(path, len(records), len(column_indexes))

    _remove_empty_parents(column_indexes, records.values())
    column_names = [".".join(keys) for keys in column_indexes]
    if duplicates := [name for name, count in Counter(column_names).items() if count > 1]:
        raise SsrError(f"{path}: {duplicates[0]!r} is both a key and a nested key. Rename one.")
    if object_list_keys:
        names = format_names([".".join(keys) for keys in object_list_keys])
        get_read_context().add_note(f"Arrays of objects are read as JSON text, unsplit: {names}.")
    yield 0, [format_cell(name) for name in column_names]
    for row_number, record in records.items():
        yield row_number, [format_cell(record.get(index)) for index in column_indexes.values()]


def iter_leaves(json_object: JsonObject, prefix: KeyPath = ()) -> Iterator[tuple[KeyPath, object]]:
    """Yield each value at any depth that is not a non-empty object, with the keys to it."""
    for key, value in json_object.items():
        if isinstance(value, dict) and value:
            yield from iter_leaves(value, (*prefix, key))
        else:
            yield (*prefix, key), value


def is_object_list(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _validate_column(path: Path, keys: KeyPath, column_count: int) -> None:
    limits.validate_limit(path, column_count, limits.MAX_COLUMNS, "columns")
    name_length = len(".".join(keys))
    limits.validate_limit(f"{path}: a key", name_length, limits.MAX_CELL_CHARACTERS, "characters")


def _remove_empty_parents(
    column_indexes: dict[KeyPath, int], records: Collection[dict[int, object]]
) -> None:
    """Remove the column of each key whose value is always a nested object or else empty."""
    # Sorting puts a key directly before its nested keys.
    for keys, next_keys in pairwise(sorted(column_indexes)):
        index = column_indexes[keys]
        is_parent = next_keys[: len(keys)] == keys
        if is_parent and all(record.get(index) in EMPTY_VALUES for record in records):
            del column_indexes[keys]
