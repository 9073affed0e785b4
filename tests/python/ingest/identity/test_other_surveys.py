"""An erased respondent does not return when the same file is loaded under another name."""

import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS, parse_suggested_fixes
from ssr_ingest.erasure.raw_tables import erase_respondent
from ssr_ingest.errors import SsrError

EXPORTS = {
    "ids": "Response ID,Score,Why / Ra,5,Nice / Rb,1,Private / Rc,3,Hm",
    "timed": "Timestamp,Score,Why / 2026-08-01 09:00:01,5,Nice / 2026-08-02 09:00:02,1,Private"
    " / 2026-08-03 09:00:03,3,Hm",
    "dated": "Date,Score,Why / 2026-08-01,5,Nice / 2026-08-02,1,Private / 2026-08-03,3,Hm",
    "bare": "Score,Why / 5,Nice / 1,Private / 3,Hm",
}


def load_and_erase(survey, export):
    survey.load_export(export, FIRST_LOAD_FLAGS)
    erase_respondent(
        survey.connection, "s", dict(survey.fetch_rows("text, respondent_id"))["Private"]
    )


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_a_copy_in_another_survey_excludes_the_erased_row(survey, export):
    load_and_erase(survey, export)
    survey.name = "copy"
    assert survey.load_export(export, FIRST_LOAD_FLAGS) == [(5, "Nice"), (3, "Hm")]
    assert survey.load_result.row_counts.erased_row_count == 1


@pytest.mark.parametrize("kind", ["ids", "timed"])
def test_a_copy_excludes_the_erased_row_after_an_edit(survey, kind):
    load_and_erase(survey, EXPORTS[kind])
    survey.name = "copy"
    assert len(survey.load_export(EXPORTS[kind].replace("Private", "More"), FIRST_LOAD_FLAGS)) == 2


def test_a_renamed_file_is_directed_to_its_survey(survey):
    load_and_erase(survey, EXPORTS["ids"])
    path = survey.write_export(EXPORTS["ids"] + " / Rd,4,Fair", "s (1).csv")
    with pytest.raises(SsrError, match="erased from the survey 's'") as raised:
        survey.run_command(f"'{path}' {FIRST_LOAD_FLAGS}")
    stored_rows = survey.apply_suggested_fix(parse_suggested_fixes(raised.value), "that survey")
    assert stored_rows == [(5, "Nice"), (3, "Hm"), (4, "Fair")]


@pytest.mark.parametrize(
    ("kind", "other"),
    [
        ("ids", "Response ID,Score,Why / Ra,2,Cold / Rb,4,Warm / Rc,5,Hot"),
        ("bare", "Score,Why / 2,Cold / 1,Private / 5,Hot"),
    ],
)
def test_an_unrelated_survey_loses_no_row(survey, kind, other):
    load_and_erase(survey, EXPORTS[kind])
    survey.name = "other"
    assert len(survey.load_export(other, FIRST_LOAD_FLAGS)) == 3


def test_a_directory_in_another_survey_excludes_the_erased_row(warehouse, tmp_path):
    tables = {"questions": QUESTIONS, "responses": make_responses("Fine", "Private")}
    load_test_batch(warehouse, tmp_path, **tables)
    erase_respondent(warehouse, "s", "2")
    load_test_batch(warehouse, tmp_path, "copy", **tables)
    assert warehouse.sql("from raw.responses where text = 'Private'").fetchall() == []


@pytest.mark.parametrize("kind", ["ids", "timed"])
def test_a_copy_with_another_column_and_time_zone_excludes_the_erased_row(survey, kind):
    load_and_erase(survey, EXPORTS[kind])
    survey.name = "copy"
    header, *rows = EXPORTS[kind].replace(" 09:", " 10:").split(" / ")
    copy = " / ".join([f"{header},Tag", *(f"{row},x" for row in rows)])
    assert survey.load_export(copy, FIRST_LOAD_FLAGS) == [(5, "Nice"), (3, "Hm")]
