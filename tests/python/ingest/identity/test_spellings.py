"""Ids that a spreadsheet has reformatted."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.erasure.raw_tables import erase_respondent
from ssr_ingest.identity.spellings import parse_integer_id

FORMATS = ["{}", "{}.0", "{:,}", "{:06}", "{},00"]


def build_export(header, id_format):
    ids = [id_format.format(number) for number in (4801, 4802, 4803)]
    rows = zip(ids, (5, 1, 3), ("Nice", "Private", "Hm"), strict=True)
    return [[header, "Score", "Why"], *rows]


@given(st.integers(0, 10**15), st.sampled_from(FORMATS), st.sampled_from(",. '"))
def test_every_spelling_of_an_integer_parses(number, id_format, separator):
    assert parse_integer_id(id_format.format(number)) == number
    assert parse_integer_id(f"{number:,}".replace(",", separator)) == number


@pytest.mark.parametrize("row_id", ["1.5", "12,34", "1.000,000", "R1", "1-2", ""])
def test_other_ids_are_not_integers(row_id):
    assert parse_integer_id(row_id) is None


@pytest.mark.parametrize("first_format", FORMATS[:4])
@pytest.mark.parametrize("later_format", FORMATS[:3])
@pytest.mark.parametrize(
    ("header", "flags"), [("Response ID", ""), ("Member", "--respondent Member --files cumulative")]
)
def test_a_resaved_export_changes_nothing(survey, header, flags, first_format, later_format):
    survey.load_export(build_export(header, first_format), f"{FIRST_LOAD_FLAGS} {flags}")
    erase_respondent(survey.connection, "s", first_format.format(4802))
    before = survey.fetch_rows("*")
    survey.load_export([*build_export(header, later_format), []])
    assert survey.fetch_rows("*") == before


def test_a_resaved_directory_changes_nothing(warehouse, tmp_path):
    for name, id_format in {"a": "{}", "b": "{}.0"}.items():
        responses = [
            {"response_id": row_id, "question_id": "q1", "text": text}
            for row_id, _, text in build_export("", id_format)[1:]
        ]
        load_test_batch(warehouse, tmp_path / name, questions=QUESTIONS, responses=responses)
        if name == "a":
            erase_respondent(warehouse, "s", "4802")
    ids = [row["response_id"] for row in fetch_current_rows(warehouse, "responses")]
    assert ids == ["4801", "4803"]


def test_two_spellings_in_one_file_are_two_ids(survey):
    rows = [["Response ID", "Score", "Why"], ["7", 5, "Nice"], ["7.0", 1, "Rude"]]
    survey.load_export(rows[:2], FIRST_LOAD_FLAGS)
    assert len(survey.load_export(rows)) == 2
