"""Parse CSV and TSV files, detecting the encoding and the delimiter."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.decoding import read_text
from ssr_ingest.formats.table import NumberedRow, clean_cell, count_matching_columns

# U+001F does not occur in text, so it is the delimiter that parses a single-column file.
DELIMITERS = ",;\t|\x1f"
SAMPLE_ROW_COUNT = 200


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield each row of the file. Raise SsrError if the last row appears to be truncated."""
    text = read_text(path)
    delimiter = _detect_delimiter(path, text, expected_columns)
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    last_widths = deque([0, 0, 0], maxlen=3)
    for row_number, cells in _parse_rows(path, text, delimiter, strict=True):
        last_widths.append(len(cells))
        yield row_number, cells
    is_last_row_short = last_widths[0] == last_widths[1] > last_widths[2]
    if is_last_row_short and not text.endswith(("\n", "\r")):
        raise SsrError(
            f"{path}, row {row_number}: the file ends in mid-row. Check that it is not truncated."
        )


def _detect_delimiter(path: Path, text: str, expected_columns: Sequence[str]) -> str:
    """Return the delimiter that yields the most `expected_columns`, then the most uniform rows."""
    sample_text = text[: 4 * limits.MAX_CELL_CHARACTERS]

    def score_delimiter(delimiter: str) -> tuple[int, bool, float, int]:
        rows = islice(_parse_rows(path, sample_text, delimiter, strict=False), SAMPLE_ROW_COUNT)
        sample = [(number, cells) for number, cells in rows if any(cells)] or [(0, [""])]
        width_counts = Counter(len(cells) for _, cells in sample)
        row_count, modal_width = max((count, width) for width, count in width_counts.items())
        match_count = count_matching_columns(sample, expected_columns)
        return match_count, modal_width > 1, row_count / len(sample), modal_width

    # The wrong delimiter can make the whole sample one field.
    csv.field_size_limit(len(sample_text) + 1)
    return max(DELIMITERS, key=score_delimiter)


def _parse_rows(path: Path, text: str, delimiter: str, *, strict: bool) -> Iterator[NumberedRow]:
    """Yield rows numbered as in a spreadsheet, where a multi-line record is one row."""
    lines = io.StringIO(text, newline=None)
    parser = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    row_number = 0
    try:
        for row_number, cells in enumerate(parser, 1):
            yield row_number, [clean_cell(cell) for cell in cells]
    except csv.Error as error:
        raise SsrError(
            f"{path}, row {row_number + 1}: {error}. Either a double quote is not closed or "
            f"doubled, or a cell is over the limit of {limits.MAX_CELL_CHARACTERS:,} characters."
        ) from None
