"""Match the rows of a later export to stored rows, or raise an error if the match is ambiguous."""

import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.erasure.raw_tables import erase_batch, erase_respondent

LONG_TEXT = "Everyone was most helpful and polite"
FOUR_ROW_EXPORT = "Score,Why / 5,Nice / 4,Okay / 2,Late / 1,Rude"


def erase_by_text(survey, text):
    erase_respondent(survey.connection, "s", dict(survey.fetch_rows("text, respondent_id"))[text])


@pytest.mark.parametrize(
    ("first", "second", "expected_count"),
    [
        (FOUR_ROW_EXPORT, f"{FOUR_ROW_EXPORT} / 5,Nice", 5),
        (FOUR_ROW_EXPORT, "Why;Score / Nice;5,0 / Okay;4,0 / Late;2,0 / Rude;1,0", 4),
        (f"Score,Why / 5, / 5,{LONG_TEXT}", f"Score,Why / 1, / 3,{LONG_TEXT}", 4),
        ("Date,Score,Why / 2026-03-04,5,Nice", "Date,Score,Why / 2026-04-03,5,Nice", 2),
        ("Date,Score,Why / 2026-03-04,5,", "Date,Score,Why / 2026-03-04,1,", 2),
        # Only a column that is not stored distinguishes these respondents.
        (
            "Name,Score,Why / Al,5,Nice / Bo,4,Okay / Cy,2,Late",
            "Name,Score,Why / Di,5,Nice / Ed,4,Okay / Flo,2,Late",
            6,
        ),
        (
            "Horodateur,Score,Why / 2026/03/04 14:05:19,5,Nice / 2026/03/05 08:10:02,1,Rude",
            "Horodateur,Score,Why / 2026/03/04 8:05:19 AM CST,5,Nice"
            " / 2026/03/05 2:10:02 AM CST,1,Rude",
            2,
        ),
        (
            "Timestamp,Score,Why / 2026-03-04 12:00:00,5,Nice / 2026-03-05 06:00:27,1,Rude"
            " / 2026-03-06 12:00:00,3,Hm",
            "Timestamp,Score,Why / 46085.5,5,Nice / 46086.2503125,1,Rude and late / 46087.5,3,Hm"
            " / 46088.5,5,Nice",
            4,
        ),
    ],
)
def test_rows_without_ids_are_neither_duplicated_nor_lost(survey, first, second, expected_count):
    survey.load_export(first, FIRST_LOAD_FLAGS)
    assert len(survey.load_export(second)) == expected_count


@pytest.mark.parametrize(
    ("purpose", "expected_counts"), [("repeats", [3, 4]), ("only new", [5, 9])]
)
def test_ambiguous_file_mode_must_be_specified_only_once(survey, purpose, expected_counts):
    rows = "Score,Why / 5,Nice / 4,Okay"
    survey.load_export(rows, FIRST_LOAD_FLAGS)
    fixes = survey.expect_validation_error(f"{rows} / 2,Late", match="Say once")
    assert len(survey.apply_suggested_fix(fixes, purpose)) == expected_counts[0]
    assert len(survey.load_export(f"{rows} / 2,Late / 1,Rude")) == expected_counts[1]


@pytest.mark.parametrize("flags", ["", "--files incremental"])
def test_coincidentally_equal_timestamps_in_two_files_lose_no_row(survey, flags):
    def build_site_export(name, second, *shared):
        rows = [f"2026-03-14 10:{index:02}:{second},4,{name} {index}" for index in range(30)]
        return " / ".join(["Timestamp,Score,Why", *rows, *shared])

    survey.load_export(
        build_site_export("East", 11, "2026-03-14 10:05:33,5,", "2026-03-14 10:06:33,1,Rude"),
        FIRST_LOAD_FLAGS,
    )
    west = build_site_export("West", 22, "2026-03-14 10:05:33,5,", "2026-03-14 10:06:33,5,Nice")
    assert len(survey.load_export(west, flags)) == 64


def test_reloading_an_earlier_file_with_options_duplicates_no_row(survey):
    first = survey.write_export(
        "Score,Why,Team / 5,Nice,A / 4,Okay,B / 2,Late,A / 1,Rude,B / 3,Hm,A"
    )
    survey.load_export(first, FIRST_LOAD_FLAGS)
    survey.load_export("Score,Why,Team / 5,Nice,A / 2,Late,A / 1,Rude,B / 3,Hm,A / 4,Fair,B")
    assert len(survey.load_export(first, "--keep Team")) == 6
    assert all("team" in attributes for (attributes,) in survey.fetch_rows("attributes"))


def test_row_deleted_at_the_source_is_retained(survey):
    survey.load_export(FOUR_ROW_EXPORT, f"{FIRST_LOAD_FLAGS} --files cumulative")
    assert len(survey.load_export("Score,Why / 4,Okay / 2,Late / 1,Rude / 3,Hm")) == 5


def test_cumulative_survey_rejects_a_file_with_no_stored_row(survey):
    survey.load_export(FOUR_ROW_EXPORT, f"{FIRST_LOAD_FLAGS} --files cumulative")
    fixes = survey.expect_validation_error("Score,Why / 3,Hm", match="repeats no stored row")
    assert len(survey.apply_suggested_fix(fixes, "only new")) == 5


def test_restarted_ids_are_rejected_even_if_most_texts_are_blank(survey):
    survey.load_export("ID,Score,Why / 1,5,Nice / 2,5, / 3,5,", FIRST_LOAD_FLAGS)
    fixes = survey.expect_validation_error(
        "ID,Score,Why / 1,1, / 2,1,Rude / 3,5,", match="nothing shows"
    )
    assert len(survey.apply_suggested_fix(fixes, "restart")) == 6
    assert len(survey.load_export("ID,Score,Why / 1,2,Late")) == 7


def test_rounded_ids_are_reported_and_no_row_is_lost(survey):
    rows = "Respondent ID,Score,Why / 2.30417E+11,5,Nice / 2.30417E+11,5,Nice / 2.30417E+11,1,Rude"
    assert (
        len(
            survey.apply_suggested_fix(
                survey.expect_validation_error(rows, FIRST_LOAD_FLAGS, match="has rounded the ids")
            )
        )
        == 3
    )


def test_one_respondent_may_have_several_rows(survey):
    header = "record_id,redcap_event_name,Score,Why"
    survey.load_export(f"{header} / 7,intake,2,Sore", FIRST_LOAD_FLAGS)
    survey.load_export(f"{header} / 7,review,5,Better")
    assert survey.fetch_rows("respondent_id, text") == [("7", "Sore"), ("7", "Better")]

    survey.name, header = "visits", "Member,Date,Score,Why"
    survey.load_export(f"{header} / m,2026-01-20,2,Sore", f"{FIRST_LOAD_FLAGS} --id Member")
    survey.apply_suggested_fix(
        survey.expect_validation_error(f"{header} / m,2026-06-20,5,Better", match="another date"),
        "several",
    )
    assert survey.fetch_rows("respondent_id, text") == [("m", "Sore"), ("m", "Better")]


@pytest.mark.parametrize("id_cells", [["Response ID,", "a,", "b,", "c,", "d,", "e,"], [""] * 6])
def test_older_export_does_not_overwrite_a_newer_one(survey, id_cells):
    def build_export(rows):
        return " / ".join(
            id_cell + row for id_cell, row in zip(id_cells, rows.split(" / "), strict=False)
        )

    newest = survey.load_export(
        build_export(f"{FOUR_ROW_EXPORT} / 3,Hm"), f"{FIRST_LOAD_FLAGS} --files cumulative", day=9
    )
    older = build_export(FOUR_ROW_EXPORT.replace("4,Okay", "1,Ring me"))
    flags = "" if id_cells[0] else "--edited-rows all"
    assert survey.load_export(older, flags, day=5) == newest
    # A copy has a later modification time, but still lacks the newest row.
    fixes = survey.expect_validation_error(older + " / ", flags, match="earlier export", day=12)
    assert survey.apply_suggested_fix(fixes, "the older") == newest


def test_older_batch_does_not_overwrite_a_newer_one(survey, tmp_path):
    load_test_batch(
        survey.connection,
        tmp_path / "new",
        questions=QUESTIONS,
        responses=make_responses("Corrected"),
    )
    old = survey.write_export(
        "response_id,question_id,text / 1,q1,Broken / 2,q1,Other", "old/responses.csv"
    )
    assert survey.load_export(old.parent) == [(None, "Corrected"), (None, "Other")]


@pytest.mark.parametrize("header", ["Response ID,Why,Score", "Name,Why,Score"])
def test_truncated_file_does_not_shorten_a_stored_value(survey, header):
    content = f"{header}\na,Nice,8\nb,Okay,7\nc,Superb,10\n".encode()
    survey.load_export(content, "--text Why --reference Score --family nps --files cumulative")
    survey.expect_validation_error(content[:-2], match="mid-row")
    assert survey.load_export(content[:-1])[-1] == (10, "Superb")


def test_emptied_column_is_rejected_and_units_row_is_skipped(survey):
    header, timestamps = (
        "Date,Score,Why,Spend / ,,,(EUR)",
        ["2026-03-14 10:00:01", "2026-03-15 11:00:02"],
    )
    assert (
        len(
            survey.load_export(
                f"{header} / {timestamps[0]},5,Nice,9 / {timestamps[1]},1,Rude,4", FIRST_LOAD_FLAGS
            )
        )
        == 2
    )
    survey.load_export(
        f"{header} / {timestamps[0]},5,Nice,9 / {timestamps[1]},1,Rude,4", "--files cumulative"
    )
    survey.expect_validation_error(
        f"{header} / {timestamps[0]},5,,9 / {timestamps[1]},1,,4", match="would blank 2"
    )


def test_resaved_file_with_stripped_zeros_and_formula_errors_changes_nothing(survey):
    first = survey.load_export(
        "Response ID,Score,Why / 001,5,Nice / 002,1,Rude / 003,2,- late / 004,3,Hm",
        FIRST_LOAD_FLAGS,
    )
    erase_by_text(survey, "Rude")
    resaved = "Response ID,Score,Why / 1,5,Nice / 2,1,Rude / 3,2,#NAME? / 4,3,Hm"
    assert survey.load_export(resaved) == [first[0], *first[2:]]


def test_recoded_export_does_not_overwrite_the_ratings(survey):
    def build_export(*scores):
        rows = [
            f"2026-03-1{index} 10:00:01,{score},Text {index}" for index, score in enumerate(scores)
        ]
        return " / ".join(["Date,Score,Why", *rows])

    first = survey.load_export(build_export(5, 1, 4), f"{FIRST_LOAD_FLAGS} --files cumulative")
    (command, _) = survey.expect_validation_error(
        build_export(1, 5, 2, 1), match="changes 3 of 3"
    ).values()
    assert survey.run_command(command.replace("LOWEST|...|HIGHEST", "5|4|3|2|1")) == [
        *first,
        (5, "Text 3"),
    ]


def test_erased_row_with_new_text_and_timestamp_is_reported_as_ambiguous(survey):
    rows = "Timestamp,Score,Why / 2026-01-15 10:00:01,5,Nice / 2026-01-{} 10:00:02,1,{}"
    survey.load_export(rows.format(16, "Rude"), FIRST_LOAD_FLAGS)
    erase_by_text(survey, "Rude")
    survey.expect_validation_error(rows.format(19, "Very rude"), match="may now be row 3")


def test_truncated_row_is_replaced_when_the_complete_file_is_loaded(survey):
    survey.load_export(FOUR_ROW_EXPORT, f"{FIRST_LOAD_FLAGS} --files incremental")
    content = b"Score,Why\n3,Hm\n2,Not what I had hoped for\n"
    survey.load_export(content[:-12], name="latest.csv")
    assert survey.load_export(content, name="latest.csv")[4:] == [
        (3, "Hm"),
        (2, "Not what I had hoped for"),
    ]


def test_erased_respondent_is_not_reloaded_with_a_different_text(survey):
    def build_export(text, *extra_rows):
        rows = ["2026-02-01 08:00,5,Nice", f"2026-02-01 09:00,1,{text}", "2026-02-01 10:00,3,Hm"]
        return " / ".join(["Timestamp,Score,Why", *rows, *extra_rows])

    survey.load_export(build_export("First words"), FIRST_LOAD_FLAGS)
    survey.load_export(build_export("Second words"), "--edited-rows all")
    erase_by_text(survey, "Second words")
    later = [f"2026-02-0{day} 08:00,4,Okay" for day in (2, 3, 4)]
    for count, text in enumerate(["First words", "Second words", "Third words"], 1):
        stored_rows = survey.load_export(build_export(text, *later[:count]))
        assert stored_rows == [(5, "Nice"), (3, "Hm"), *[(4, "Okay")] * count]


def test_possibly_edited_erased_row_must_be_identified_by_the_user(survey):
    survey.load_export(FOUR_ROW_EXPORT, f"{FIRST_LOAD_FLAGS} --files cumulative")
    erase_by_text(survey, "Rude")
    later = FOUR_ROW_EXPORT.replace("Rude", "Very rude") + " / 3,Hm"
    survey.expect_validation_error(later, match="may now be row 5, 6")
    stored_rows = survey.load_export(later, "--erased-rows 5")
    assert (
        stored_rows
        == survey.load_export(later + " / ")
        == [(5, "Nice"), (4, "Okay"), (2, "Late"), (3, "Hm")]
    )


def test_new_row_identical_to_an_erased_row_is_loaded_from_an_incremental_file(survey):
    survey.load_export(FOUR_ROW_EXPORT, f"{FIRST_LOAD_FLAGS} --files incremental")
    erase_by_text(survey, "Nice")
    assert survey.load_export("Score,Why / 5,Nice / 3,Hm")[3:] == [(5, "Nice"), (3, "Hm")]


def test_erasing_a_batch_restores_the_rows_that_it_replaced(survey):
    first = survey.load_export(FOUR_ROW_EXPORT, f"{FIRST_LOAD_FLAGS} --files cumulative")
    survey.load_export("Score,Why / 5,Nice / 4,Okay then / 2,Late / 3,Hm", "--edited-rows all")
    erase_batch(survey.connection, 2)
    assert survey.fetch_rows() == first
    assert len(survey.load_export(f"{FOUR_ROW_EXPORT} / 3,Hm")) == 5
