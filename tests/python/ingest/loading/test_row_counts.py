"""Every load accounts for every row of its file."""

from collections import Counter

from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.erasure.raw_tables import erase_respondent
from ssr_ingest.storage.row_counts import RowCounts
from ssr_warehouse.quality.suites import INPUT_SUITES

ONE_OF_EACH = RowCounts(5, 1, 1, 1, 1, Counter(duplicate=1))


def check_batches(connection):
    (suite,) = (suite for suite in INPUT_SUITES if suite.name == "batches")
    rows = connection.execute(suite.query, {"since": 0}).fetchall()
    return [is_balanced for _, is_balanced in rows]


def test_an_export_counts_each_kind_of_row(survey):
    header = "Response ID,Score,Why"
    survey.load_export(f"{header} / Ra,5,Nice / Rb,1,Rude / Rc,3,Hm", FIRST_LOAD_FLAGS)
    erase_respondent(survey.connection, "s", "Rb")
    survey.load_export(f"{header} / Ra,5,Nice / Rb,1,Rude / Rc,4,Fair / Rd,2,Late / Rd,2,Late")
    assert survey.load_result.row_counts == ONE_OF_EACH


def test_a_directory_counts_each_kind_of_row(warehouse, tmp_path):
    first = make_responses("Nice", "Rude", "Hm")
    load_test_batch(warehouse, tmp_path / "a", questions=QUESTIONS, responses=first)
    erase_respondent(warehouse, "s", "2")
    second = make_responses("Nice", "Rude", "Fair", "Late")
    result = load_test_batch(warehouse, tmp_path / "b", responses=[*second, second[-1]])
    assert result.row_counts == ONE_OF_EACH


def test_an_older_row_is_excluded_with_its_reason(survey):
    survey.load_export("Response ID,Score,Why / Ra,5,Nice", FIRST_LOAD_FLAGS, day=9)
    survey.load_export("Response ID,Score,Why / Ra,1,Rude", day=1)
    assert survey.load_result.row_counts.exclusions == {"older than the stored row": 1}


def test_the_counts_print_as_an_equation():
    assert str(ONE_OF_EACH) == (
        "5 rows = 1 new + 1 unchanged + 1 corrected + 1 excluded (1 duplicate)"
        " + 1 previously erased"
    )


def test_the_quality_suite_detects_a_lost_row(survey):
    survey.load_export("Response ID,Score,Why / Ra,5,Nice / Ra,5,Nice", FIRST_LOAD_FLAGS)
    assert check_batches(survey.connection) == [True]
    survey.connection.execute("update raw.batches set new_row_count = 0")
    assert check_batches(survey.connection) == [False]
