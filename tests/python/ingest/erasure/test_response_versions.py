"""Erase a batch whose rows were rewritten or corrected since, or which rewrote other rows."""

import json

import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.erasure.raw_tables import erase_batch, erase_respondent

HEADER = "Response ID,Shop,Age,Score,Why"
SPRING = f"{HEADER} / a,Quay,young,1,Stale loaf / b,Mill,old,4,Good crust"
SUMMER = f"{HEADER} / c,Quay,old,5,Warm rolls"
AUTUMN = f"{HEADER} / d,Mill,young,2,Long queue"


def fetch_all_texts(survey):
    return sorted(
        text for (text,) in survey.connection.sql("from raw.responses")["text"].fetchall()
    )


def fetch_segments(survey):
    rows = survey.fetch_rows("response_id, attributes")
    return {response_id: json.loads(attributes) for response_id, attributes in rows}


def fetch_batches(survey):
    query = "select batch_id, wave, source_path = '(erased)' from raw.batches order by batch_id"
    return survey.connection.sql(query).fetchall()


@pytest.fixture
def spring_path(survey):
    path = survey.write_export(SPRING)
    survey.load_export(path, FIRST_LOAD_FLAGS)
    return path


def test_backfilled_versions_are_erased_with_their_first_batch(survey, spring_path):
    survey.load_export(SUMMER, "--keep Shop")
    survey.load_export(AUTUMN, "--keep Age")
    erase_batch(survey.connection, 1)
    assert set(fetch_all_texts(survey)) == {"Long queue", "Warm rolls"}


@pytest.mark.parametrize("flags", ["--keep Shop", "--respondent Shop", "--wave Spring"])
def test_reload_with_other_options_is_erased_with_the_first_load(survey, spring_path, flags):
    survey.load_export(SUMMER)
    survey.load_export(spring_path, flags)
    assert erase_batch(survey.connection, 1) == 2
    assert set(fetch_all_texts(survey)) == {"Warm rolls"}
    assert fetch_batches(survey) == [(2, None, False)]


def test_erasing_a_reload_keeps_the_first_load(survey, spring_path):
    survey.load_export(spring_path, "--keep Shop")
    erase_batch(survey.connection, 2)
    assert survey.fetch_rows() == [(1, "Stale loaf"), (4, "Good crust")]


def test_rows_that_a_cumulative_file_only_added_a_segment_to_are_erased(survey, spring_path):
    survey.load_export(f"{SPRING} / c,Quay,old,5,Warm rolls", "--keep Shop")
    erase_batch(survey.connection, 1)
    assert fetch_all_texts(survey) == ["Warm rolls"]


@pytest.fixture
def dated_directories(survey, tmp_path):
    """Batch 2 adds a wave date to the response of batch 1."""
    responses = make_responses("Stale loaf", visited="2025-03-14")
    load_test_batch(survey.connection, tmp_path / "a", questions=QUESTIONS, responses=responses)
    path = survey.write_export(
        "response_id,question_id,text,visited / 2,q1,Warm rolls,2025-06-20", "b/responses.csv"
    )
    survey.load_export(path.parent, "--date visited --every month")


def test_versions_with_an_added_wave_date_are_erased(survey, dated_directories):
    erase_batch(survey.connection, 1)
    assert fetch_all_texts(survey) == ["Warm rolls"]


def test_wave_date_outlives_the_batch_that_added_it(survey, dated_directories):
    erase_batch(survey.connection, 2)
    assert fetch_segments(survey) == {"1": {"visited": "2025-03-14", "wave_date": "2025-03-14"}}


def test_backfilled_correction_is_reverted(survey, spring_path):
    survey.load_export(f"{HEADER} / a,Quay,young,2,Stale but refunded")
    survey.load_export(AUTUMN, "--keep Shop")
    erase_batch(survey.connection, 2)
    assert survey.fetch_rows("text") == [("Stale loaf",), ("Good crust",), ("Long queue",)]
    assert "Stale but refunded" not in fetch_all_texts(survey)


def test_backfilled_segments_outlive_the_batch_that_added_them(survey, spring_path):
    survey.load_export(SUMMER, "--keep Shop")
    assert erase_batch(survey.connection, 2) == 1
    assert fetch_segments(survey) == {"a": {"shop": "Quay"}, "b": {"shop": "Mill"}}


def test_segments_read_from_the_erased_file_are_reverted(survey, spring_path):
    survey.load_export(f"{SPRING} / c,Quay,old,5,Warm rolls", "--keep Shop")
    erase_batch(survey.connection, 2)
    assert fetch_segments(survey) == {"a": {}, "b": {}}


@pytest.mark.parametrize(
    "row",
    ["a,Quay,young,1,Stale but refunded", "a,Quay,young,2,Stale loaf", "a,Mill,young,1,Stale loaf"],
)
def test_row_that_a_later_file_corrected_survives(survey, row):
    survey.load_export(SPRING, f"{FIRST_LOAD_FLAGS} --keep Shop")
    survey.load_export(f"{HEADER} / {row}")
    erase_batch(survey.connection, 1)
    assert fetch_all_texts(survey) == [row.rpartition(",")[2]]


@pytest.fixture
def surviving_row(survey):
    """Response `a` came in batch 1, which is erased, and was corrected by batch 2."""
    survey.load_export(SPRING, f"{FIRST_LOAD_FLAGS} --keep Shop --wave Spring")
    survey.load_export(
        f"{SUMMER} / a,Quay,young,2,Stale but refunded",
        "--wave Summer --id 'Response ID' --file-is newer",
    )
    erase_batch(survey.connection, 1)


def test_surviving_row_keeps_its_wave(survey, surviving_row):
    assert survey.fetch_rows("response_id, first_batch_id") == [("a", 1), ("c", 2)]
    assert fetch_batches(survey) == [(1, "Spring", True), (2, "Summer", False)]


def test_later_file_loads_after_a_placeholder(survey, surviving_row):
    survey.load_export(AUTUMN, "--keep Age")
    assert fetch_segments(survey)["a"] == {"age": "young", "shop": "Quay"}


def test_placeholder_is_deleted_with_its_last_row(survey, surviving_row):
    erase_respondent(survey.connection, "s", "a")
    assert fetch_batches(survey) == [(2, "Summer", False)]


def test_placeholder_does_not_keep_an_otherwise_erased_survey(survey, surviving_row):
    erase_batch(survey.connection, 2)
    assert (fetch_batches(survey), survey.definition.questions) == ([], [])
