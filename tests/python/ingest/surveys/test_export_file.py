"""Exports load from every supported file format and encoding, within size limits."""

import csv
import io
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from helpers.support import SHARED_DIR, fetch_current_rows, requires_shared_data
from helpers.survey_loader import FIRST_LOAD_FLAGS, SurveyLoader, format_csv
from ssr_ingest.storage.database import fetch_records, open_warehouse

RESPONSE_COLUMNS = "response_id, reference_rating, text"
FIRST_COLUMN_FLAGS = "--text 1 --family satisfaction"


def write_zip_bomb(path, member_name):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member_name, b" " * 30_000_000)


def write_labelled_file(path):
    """Write a Stata or SPSS file whose value labels have other numbers than their codes."""
    write = pyreadstat.write_dta if path.suffix == ".dta" else pyreadstat.write_sav
    frame = pd.DataFrame({"Score": [1, 6, 11], "Why": ["Bad", "So-so", "Très bien"]})
    labels = {"Score": {1: "0 - Not at all likely", 6: "5", 11: "Extremely likely - 10"}}
    write(frame, path, variable_value_labels=labels)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".jsonl"])
@pytest.mark.parametrize("flags", ["--text why --reference SCORE", "--text 5 --reference 4"])
def test_every_format_stores_the_same_responses_and_no_personal_data(
    survey, write_table, export_rows, expected_responses, suffix, flags
):
    path = write_table(f"export{suffix}", export_rows)
    survey.load_export(path, f"{flags} --family satisfaction")
    assert survey.fetch_rows(RESPONSE_COLUMNS) == expected_responses
    assert "1 ratings are missing codes: -99 (1)." in survey.load_result.notes
    stored_records = str(fetch_records(survey.connection, "from raw.responses"))
    assert "Ada" not in stored_records
    assert "example.org" not in stored_records


@requires_shared_data
def test_real_export_stores_the_same_responses_in_every_format(tmp_path, write_table):
    source_path = SHARED_DIR / "exports" / "surveymonkey_cncf_ambassadors_2021.csv"
    # Limit the text to the characters that every format's encoding has.
    text = source_path.read_text("utf-8-sig").encode("cp1252", "replace").decode("cp1252")
    rows = list(csv.reader(io.StringIO(text)))
    results = []
    for suffix in (".csv", ".txt", ".tsv", ".xlsx"):
        with open_warehouse(None) as connection:
            survey = SurveyLoader(connection, tmp_path)
            path = write_table(f"export{suffix}", rows)
            survey.load_export(path, "--text 14 --reference 13 --scale 1-10 --family nps")
            results.append(survey.fetch_rows(RESPONSE_COLUMNS))
    assert len(results[0]) == 44
    assert results == [results[0]] * 4


def test_spss_labels_and_user_missing_values_are_applied(survey):
    path = survey.directory / "export.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"q1": [1, 3, 5], "q2": ["Loved it", "NA", "Hated it"]}),
        path,
        column_labels=["Rating", "Tell us why"],
        variable_value_labels={"q1": {1: "Very satisfied", 5: "Very dissatisfied"}},
        missing_ranges={"q1": [3]},
    )
    rows = survey.load_export(path, "--text 'Tell us why' --reference q1 --family satisfaction")
    assert rows == [(1, "Loved it"), (None, "NA"), (5, "Hated it")]
    assert fetch_current_rows(survey.connection, "questions")[0]["is_reversed"]


@pytest.mark.parametrize("file_name", ["export.dta", "export.sav"])
def test_number_in_a_value_label_overrides_its_code(survey, file_name):
    path = write_labelled_file(survey.directory / file_name)
    rows = survey.load_export(path, "--text Why --reference Score --family nps")
    assert rows == [(0, "Bad"), (5, "So-so"), (10, "Très bien")]


def test_invalid_byte_in_an_spss_file_affects_only_its_character(survey):
    content = write_labelled_file(survey.directory / "export.sav").read_bytes()
    rows = survey.load_export(
        content.replace(b"So-so", b"So\x9aso"), "--text Why --family nps", name="damaged.sav"
    )
    assert [text for _, text in rows] == ["Bad", "So\N{REPLACEMENT CHARACTER}so", "Très bien"]


def test_invalid_byte_in_a_csv_file_never_corrupts_other_text(survey):
    valid_lines = "Response ID,Score,Why\na,5,Crème brûlée\nb,4,Naïve kind\n".encode()
    damaged_line = b"c,2,No\x9dsy\n"
    fixes = survey.expect_validation_error(
        valid_lines + damaged_line, FIRST_LOAD_FLAGS, match="damaged bytes .1, from line 4"
    )
    expected = [(5, "Crème brûlée"), (4, "Naïve kind"), (2, "No\N{REPLACEMENT CHARACTER}sy")]
    assert survey.apply_suggested_fix(fixes) == expected
    # A damaged copy of a stored text does not replace it.
    assert survey.load_export(valid_lines.replace(b"kind", b"k\x9dnd") + damaged_line) == expected


def test_sparse_column_with_an_invalid_byte_keeps_every_row(survey):
    rows = [["id", "comment"], *([index, ""] for index in range(1500))]
    rows += [[1500, "12"], [1501, "BAD"], [1502, "end"]]
    content = format_csv(rows).encode().replace(b"BAD", b"a\x81b")
    responses = survey.load_export(content, "--text comment --family satisfaction")
    texts = [text for _, text in responses]
    assert (len(texts), texts[1500], texts[-1]) == (1503, "12", "end")


def test_single_column_file_keeps_unquoted_commas(survey):
    content = b'comment\nGood\nGood\nSlow, but kind\n"Late, again"\nFine\n'
    texts = [text for _, text in survey.load_export(content, FIRST_COLUMN_FLAGS)]
    assert texts == ["Good", "Good", "Slow, but kind", "Late, again", "Fine"]


def test_mac_roman_file_with_carriage_returns_loads(survey):
    text = "It didn’t open – the café wasn’t ready"  # noqa: RUF001
    content = f"Score,Why\r2,{text}\r".encode("mac_roman")
    assert survey.load_export(content, FIRST_LOAD_FLAGS) == [(2, text)]


def test_short_rows_are_rejected_if_padding_would_exceed_the_cell_limit(survey):
    header = ",".join(["Why", *(f"c{index}" for index in range(4999))])
    survey.expect_validation_error(
        header + " / a" * 30_000, FIRST_LOAD_FLAGS, match="limit of 100,000,000 cells"
    )


def test_file_over_the_column_limit_is_rejected(survey):
    survey.expect_validation_error(b"a," * 6000, FIRST_COLUMN_FLAGS, match="5,000 columns")


def test_parquet_file_over_the_uncompressed_size_limit_is_rejected(survey):
    path = survey.directory / "export.parquet"
    column = pa.DictionaryArray.from_arrays(pa.array([0] * 20_000), ["words " * 15_000])
    pq.write_table(pa.table({"Why": column}), path)
    survey.expect_validation_error(path, FIRST_LOAD_FLAGS, match="bytes when unpacked")


@pytest.mark.parametrize(
    ("file_name", "member_name"),
    [("export.zip", "export.csv"), ("export.xlsx", "xl/worksheets/sheet1.xml")],
)
def test_archive_over_the_uncompressed_size_limit_is_rejected(survey, file_name, member_name):
    path = survey.directory / file_name
    write_zip_bomb(path, member_name)
    survey.expect_validation_error(path, FIRST_COLUMN_FLAGS, match="bytes when unpacked")


def test_truncated_csv_file_is_rejected(survey, export_rows):
    content = (format_csv(export_rows[:3]) + "009,Cy O").encode()
    survey.expect_validation_error(content, FIRST_COLUMN_FLAGS, match="mid-row")


def test_truncated_workbook_is_rejected(survey, write_table, export_rows):
    content = write_table("complete.xlsx", export_rows).read_bytes()[:2000]
    survey.expect_validation_error(content, FIRST_COLUMN_FLAGS, match="damaged", name="half.xlsx")
