import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.response_files import RESPONSES_CSV, RESPONSES_HEADER, parse_responses_csv
from ssr_ingest.errors import SsrError

# The quoted text keeps its comma, and the numbers use decimal commas.
SEMICOLON_CSV = RESPONSES_CSV.replace(",", ";").replace("; £", ", £").replace("4;1.5", "4,0;1,5")
CSV_VARIANTS = {
    "utf8_with_bom": RESPONSES_CSV.encode("utf-8-sig"),
    "utf16": RESPONSES_CSV.encode("utf-16"),
    "cp1252": RESPONSES_CSV.encode("cp1252"),
    "decomposed_unicode": unicodedata.normalize("NFD", RESPONSES_CSV),
    "crlf_line_endings": RESPONSES_CSV.replace("\n", "\r\n"),
    "cr_line_endings": RESPONSES_CSV.replace("\n", "\r"),
    "blank_cells_and_rows": RESPONSES_CSV.replace("\n", ",,\n\n,,,\n"),
    "title_above_header": "Spring survey, wave 2\n\n" + RESPONSES_CSV,
    "repeated_header": RESPONSES_CSV + RESPONSES_HEADER,
    "unnormalized_header": RESPONSES_CSV.replace(
        RESPONSES_HEADER, "Response ID, QuestionId, TEXT, Reference-Rating, Weight\n"
    ),
    "semicolon_delimiter": "sep=;\n" + SEMICOLON_CSV,
}


@pytest.mark.parametrize("content", CSV_VARIANTS.values(), ids=CSV_VARIANTS)
def test_csv_variant_parses_like_the_canonical_file(content):
    assert parse_responses_csv(content) == parse_responses_csv(RESPONSES_CSV)


@given(
    st.lists(st.text(st.characters(exclude_categories=["C"]) | st.sampled_from(',;"|\t\n'))),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_text_round_trips_with_any_delimiter_and_encoding(texts, delimiter, encoding):
    # A leading apostrophe may escape a formula, in which case the parser removes it.
    texts = ["first", *(text for text in texts if not text.strip().startswith("'"))]
    file = io.StringIO()
    rows = [[response_id, "q1", text] for response_id, text in enumerate(texts)]
    csv.writer(file, delimiter=delimiter).writerows([["response_id", "question_id", "text"], *rows])
    expected = [unicodedata.normalize("NFC", text).replace("\xa0", " ").strip() for text in texts]
    assert parse_responses_csv(file.getvalue().encode(encoding))["text"] == expected


@pytest.mark.parametrize(
    ("row", "expected_message"),
    [
        pytest.param("9,q1,fine, thanks,3,1", "6 cells under a header of 5", id="extra_cell"),
        pytest.param('9,q1,"never closed,3,1\n10,q1,fine,3,1', "double quote", id="unclosed_quote"),
        pytest.param(f"9,q1,{'a' * 100_001},3,1", "limit of 100,000 characters", id="long_cell"),
    ],
)
def test_malformed_row_error_names_the_row_and_cause(row, expected_message):
    with pytest.raises(SsrError, match=r"responses\.csv, row 4") as raised:
        parse_responses_csv(RESPONSES_CSV + row)
    assert expected_message in str(raised.value)
