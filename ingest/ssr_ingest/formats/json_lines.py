"""Parse JSON Lines files."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.decoding import read_text
from ssr_ingest.formats.json_objects import JsonObject, iter_object_rows
from ssr_ingest.formats.table import NumberedRow


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the column names as row 0, then each object with its line number."""
    return iter_object_rows(path, parse_lines(path, read_text(path)))


def parse_lines(path: Path, text: str) -> Iterator[tuple[int, JsonObject]]:
    """Yield the line number and object of each non-blank line of `text`."""
    for line_number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            # Unpacking raises TypeError for any JSON value other than an object.
            json_object = {**json.loads(line, strict=False)}
        except (ValueError, TypeError) as error:
            is_array = text.lstrip().startswith("[") and path.suffix.lower() != ".json"
            detail = "it starts an array. Rename the file to end in .json." if is_array else error
            raise SsrError(f"{path}, line {line_number} is not a JSON object: {detail}") from None
        yield line_number, json_object
