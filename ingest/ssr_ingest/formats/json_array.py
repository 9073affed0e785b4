"""Parse .json files: an array of objects, at the top level or under a wrapper key."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.decoding import read_text
from ssr_ingest.formats.json_lines import parse_lines
from ssr_ingest.formats.json_objects import (
    JsonObject,
    is_object_list,
    iter_leaves,
    iter_object_rows,
)
from ssr_ingest.formats.read_context import get_read_context
from ssr_ingest.formats.table import NumberedRow, format_names


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the column names as row 0, then each element of the array, counted from 1."""
    return iter_object_rows(path, _parse_objects(path, read_text(path)))


def _parse_objects(path: Path, text: str) -> Iterator[tuple[int, JsonObject]]:
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        # BigQuery, Spark and mongoexport write JSON Lines with the suffix .json.
        if error.msg != "Extra data":
            raise SsrError(f"{path} is not valid JSON: {error}") from None
        yield from parse_lines(path, text)
        return
    array = _unwrap_array(path, document) if isinstance(document, dict) else document
    if not isinstance(array, list):
        raise SsrError(f"{path} has no array of objects. It needs one object for each row.")
    for row_number, element in enumerate(array, 1):
        if not isinstance(element, dict):
            raise SsrError(f"{path}, element {row_number} of the array is not a JSON object.")
        yield row_number, element


def _unwrap_array(path: Path, wrapper: JsonObject) -> Any:
    """Return the only array of objects in `wrapper`, or None if it has none."""
    arrays = {keys: value for keys, value in iter_leaves(wrapper) if is_object_list(value)}
    if not arrays:
        return None
    # A deeper array, such as `schema.fields` beside `data`, is metadata.
    min_depth = min(map(len, arrays))
    candidates = [keys for keys in arrays if len(keys) == min_depth]
    names = format_names([".".join(keys) for keys in candidates])
    if len(candidates) > 1:
        raise SsrError(
            f"{path} has several arrays of objects: {names}. Save the one that has the rows as "
            "a file of its own."
        )
    (keys,) = candidates
    note = f"{path.name}: the rows are read from {names}."
    if unread_keys := [key for key in wrapper if key != keys[0]]:
        note += f" Keys that are not read: {format_names(unread_keys)}."
    get_read_context().add_note(note)
    return arrays[keys]
