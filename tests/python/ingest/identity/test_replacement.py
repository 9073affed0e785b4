"""A stored answer is replaced only on proof that a row is the same submission."""

import pytest

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS, format_csv
from ssr_ingest.errors import SsrError

CUMULATIVE = f"{FIRST_LOAD_FLAGS} --files cumulative"
UNTIMED_EXPORT = "Score,Why / 5,Nice / 4,Okay / 2,Late / 1,Rude"
TIMED_EXPORT = (
    "Timestamp,Name,Score,Why / 2026-06-01 08:00:11,Al,5,Nice / {} / 2026-06-03 08:00:13,Cy,1,Rude"
)


@pytest.mark.parametrize(
    "edit", ["Bo,4,Okay then", "Bo,2,Okay", "Bo,1,Worse than I thought", "Bob,4,Okay"]
)
def test_a_row_with_the_same_second_and_agreeing_cells_is_corrected(survey, edit):
    survey.load_export(TIMED_EXPORT.format("2026-06-02 08:00:12,Bo,4,Okay"), FIRST_LOAD_FLAGS)
    ids = survey.fetch_rows("response_id")
    _, rating, text = edit.split(",")
    assert (int(rating), text) in survey.load_export(
        TIMED_EXPORT.format(f"2026-06-02 08:00:12,{edit}")
    )
    assert sorted(survey.fetch_rows("response_id")) == sorted(ids)


def test_the_same_second_is_no_proof_if_the_other_cells_differ(survey):
    survey.load_export(TIMED_EXPORT.format("2026-06-02 08:00:12,Bo,4,Okay"), FIRST_LOAD_FLAGS)
    later = TIMED_EXPORT.format("2026-06-02 08:00:12,Di,4,Fair")
    survey.expect_validation_error(later, match="may be edits")


def test_a_new_row_in_the_position_of_a_missing_one_replaces_nothing(survey):
    survey.load_export(TIMED_EXPORT.format("2026-05-31 08:00:12,Bo,4,Okay"), FIRST_LOAD_FLAGS)
    stored_rows = survey.load_export(TIMED_EXPORT.format("2026-06-04 08:00:14,Di,4,Fair"))
    assert sorted(stored_rows) == [(1, "Rude"), (4, "Fair"), (4, "Okay"), (5, "Nice")]


@pytest.mark.parametrize(
    ("purpose", "expected_texts"), [("are edits", {"Okay then"}), ("other", {"Okay", "Okay then"})]
)
def test_the_user_says_whether_an_untimed_row_is_an_edit(survey, purpose, expected_texts):
    survey.load_export(UNTIMED_EXPORT, CUMULATIVE)
    later = UNTIMED_EXPORT.replace("Okay", "Okay then")
    fixes = survey.expect_validation_error(later, match="row 3 .*Okay then.* may be .*'Okay'")
    stored_rows = survey.apply_suggested_fix(fixes, purpose)
    assert {text for rating, text in stored_rows if rating == 4} == expected_texts


def test_an_edit_with_several_candidates_is_paired_by_the_user(survey):
    survey.load_export(UNTIMED_EXPORT, CUMULATIVE)
    late_id = dict(survey.fetch_rows("text, response_id"))["Late"]
    later = "Score,Why / 5,Nice / 3,Hm / 1,Rude"
    fixes = survey.expect_validation_error(later, "--edited-rows all", match=f" or {late_id}")
    assert "ROW=ID" in str(fixes)
    stored_rows = survey.load_export(later, f"--edited-rows 3={late_id}")
    assert sorted(text for _, text in stored_rows) == ["Hm", "Nice", "Okay", "Rude"]


def test_an_unknown_id_in_edited_rows_is_rejected(survey):
    survey.load_export(UNTIMED_EXPORT, CUMULATIVE)
    later = UNTIMED_EXPORT.replace("Okay", "Hm")
    survey.expect_validation_error(later, "--edited-rows 3=x", match="--edited-rows has '3=x'")


def test_a_column_that_changes_in_every_export_duplicates_no_row(survey):
    export = "Exported,Score,Why / {0},5,Nice / {0},4,Okay / {0},2,Late"
    survey.load_export(export.format("Monday"), CUMULATIVE)
    assert len(survey.load_export(export.format("Friday") + " / Friday,1,Rude")) == 4


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("ID,Date", "M71,2026-02-10", "M71,2026-05-11"),
        ("Response ID,Timestamp", "Rx9,2026-02-10 09:10:11", "Rx9,2026-02-10 17:41:52"),
        ("Response ID,Wave", "Rx9,winter", "Rx9,summer"),
        ("Respondent ID,Region", "kQ7w,East", "kQ7w,East"),
    ],
)
def test_a_returning_id_keeps_both_answers(survey, header, first, second):
    flags = FIRST_LOAD_FLAGS + (" --keep Wave" if "Wave" in header else "")
    survey.load_export(f"{header},Score,Why / {first},1,Lost", flags)
    fixes = survey.expect_validation_error(
        f"{header},Score,Why / {second},5,Found", match="ubmission"
    )
    assert survey.apply_suggested_fix(fixes, "several rows") == [(1, "Lost"), (5, "Found")]


def test_a_changed_answer_under_a_new_wave_option_is_not_a_correction(survey):
    survey.load_export("Response ID,Score,Why / Rx9,1,Lost", f"{FIRST_LOAD_FLAGS} --wave Pre")
    survey.expect_validation_error(
        "Response ID,Score,Why / Rx9,5,Found", "--wave Post", match="nothing shows"
    )


@pytest.mark.parametrize("time", ["2026-02-10 09:10:11", "10/02/2026 09:10", "2026-02-10 04:10:11"])
def test_a_submission_id_with_the_same_time_in_any_zone_is_corrected(survey, time):
    header = "Response ID,Timestamp,Score,Why"
    survey.load_export(f"{header} / Rx9,2026-02-10 09:10:11,1,Lost", FIRST_LOAD_FLAGS)
    assert survey.load_export(f"{header} / Rx9,{time},5,Found") == [(5, "Found")]


@pytest.mark.parametrize("header", ["Last Modified", "updated_at", "Date modified"])
@pytest.mark.parametrize("days", [(1, 9), (9, 1)])
@pytest.mark.parametrize("is_newest_first", [True, False])
def test_a_rows_modification_time_outranks_the_files(survey, header, days, is_newest_first):
    rows = ["Rx9,2026-07-01 10:00:05,1,Lost", "Rx9,2026-07-20 16:30:09,5,Found"]
    for row, day in zip(rows[::-1] if is_newest_first else rows, days, strict=True):
        survey.load_export(f"Response ID,{header},Score,Why / {row}", FIRST_LOAD_FLAGS, day=day)
    assert survey.fetch_rows() == [(5, "Found")]


def test_a_later_submission_outranks_the_files_modification_time(survey):
    header, first = "Response ID,Timestamp,Score,Why", "Ra,2026-07-01 10:00:05"
    survey.load_export(f"{header} / {first},1,Lost", FIRST_LOAD_FLAGS, day=9)
    later = f"{header} / {first},5,Found / Rb,2026-07-02 10:00:06,3,Hm"
    assert survey.load_export(later, day=1) == [(5, "Found"), (3, "Hm")]


def load_directory(survey, name, rows, flags="", **tables):
    questions = format_csv([list(QUESTIONS[0]), list(QUESTIONS[0].values())]).encode()
    survey.write_export(questions, f"{name}/questions.csv")
    for table, content in tables.items():
        survey.write_export(content, f"{name}/{table}.csv")
    path = survey.write_export(
        f"question_id,response_id,text,wave / {rows}", f"{name}/responses.csv"
    )
    survey.load_export(path.parent, flags)
    return survey.fetch_rows("response_id, text")


def test_a_directory_keeps_an_id_that_returns_in_another_wave(survey):
    load_directory(survey, "a", "q1,1,Cold,pre")
    assert load_directory(survey, "b", "q1,1,Warm,post") == [("1", "Cold"), ("1/post", "Warm")]


def test_a_directory_corrects_a_returning_id_within_its_wave(survey):
    for name, row in {"a": "Cold,pre", "b": "Warm,post", "c": "Hot,post"}.items():
        stored_rows = load_directory(survey, name, f"q1,1,{row}")
    assert stored_rows == [("1", "Cold"), ("1/post", "Hot")]


def test_a_directory_under_a_new_wave_option_keeps_both_answers(survey):
    load_directory(survey, "a", "q1,1,Cold,", "--wave pre")
    stored_rows = load_directory(survey, "b", "q1,1,Warm,", "--wave post")
    assert stored_rows == [("1", "Cold"), ("1/post", "Warm")]


def test_a_directory_with_the_same_texts_corrects_their_wave(survey):
    text = "The room was far too cold to sleep in"
    load_directory(survey, "a", f"q1,1,{text},per")
    assert load_directory(survey, "b", f"q1,1,{text},pre") == [("1", text)]


def test_a_directory_keeps_a_short_answer_that_recurs_in_another_wave(survey):
    load_directory(survey, "a", "q1,1,Cold,pre")
    assert len(load_directory(survey, "b", "q1,1,Cold,post")) == 2


def test_a_directory_keeps_the_answers_of_two_respondents_with_one_id(warehouse, tmp_path):
    for name, text in {"p1": "Cold", "p2": "Warm"}.items():
        responses = make_responses(text, respondent_id=name)
        load_test_batch(warehouse, tmp_path / name, questions=QUESTIONS, responses=responses)
    assert len(fetch_current_rows(warehouse, "responses")) == 2


def test_labels_for_a_returning_id_are_rejected(survey):
    load_directory(survey, "a", "q1,1,Cold,pre")
    with pytest.raises(SsrError, match="labels could refer to either"):
        load_directory(survey, "b", "q1,1,Warm,post", labels="response_id,reference_rating / 1,4")


def test_an_id_that_becomes_the_respondent_duplicates_no_row(survey):
    first = "Respondent ID,Date,Score,Why / kQ7,2026-02-10,1,Lost / kQ8,2026-02-11,3,Hm"
    survey.load_export(first, FIRST_LOAD_FLAGS)
    later = f"{first} / kQ7,2026-05-11,5,Found"
    stored_rows = survey.load_export(later, "--respondent 'Respondent ID' --files cumulative")
    assert stored_rows == [(1, "Lost"), (3, "Hm"), (5, "Found")]


def test_files_that_were_copied_together_apply_in_load_order(survey):
    survey.load_export("Response ID,Score,Why / Rx9,1,Lost", FIRST_LOAD_FLAGS, day=1 + 1e-7)
    assert survey.load_export("Response ID,Score,Why / Rx9,5,Found", day=1) == [(5, "Found")]


@pytest.mark.parametrize(
    ("first", "second"),
    [("--wave Pre", "--wave Post"), ("", "--wave Post"), ("--keep Quarter", "")],
)
def test_repeated_rows_do_not_prove_an_edit_in_another_wave(survey, first, second):
    export = "Response ID,Quarter,Score,Why / Ra,Q1,5,Nice / Rb,Q1,4,Okay / Rc,{}"
    survey.load_export(export.format("Q1,1,Lost"), f"{FIRST_LOAD_FLAGS} {first}")
    survey.expect_validation_error(export.format("Q2,5,Found"), second, match="ubmission")


def test_a_persons_repeated_answer_a_day_later_is_not_a_time_zone_change(survey):
    export = "Respondent ID,Timestamp,Score,Why / kQ7,{},5,Nice"
    survey.load_export(export.format("2026-03-01 09:00"), FIRST_LOAD_FLAGS)
    survey.expect_validation_error(export.format("2026-03-02 09:45"), match="another date")


def test_a_wave_of_mostly_new_submission_ids_corrects_a_stored_row(survey):
    header = "Response ID,Score,Why"
    survey.load_export(f"{header} / Ra,1,Lost", f"{FIRST_LOAD_FLAGS} --wave January")
    rows = survey.load_export(f"{header} / Ra,3,Found / Rb,5,Nice / Rc,2,Late", "--wave February")
    assert sorted(rows) == [(2, "Late"), (3, "Found"), (5, "Nice")]
