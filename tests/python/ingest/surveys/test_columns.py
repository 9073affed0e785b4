"""A definition's columns are found in later exports, and a missing one is reported with a fix."""

from helpers.survey_loader import FIRST_LOAD_FLAGS

HEADER = "Response ID,Score,Why"
QUESTION_COLUMNS = "question_id, reference_rating, text"


def make_qualtrics_export(wordings, row):
    """Return an export with one row, whose questions are tagged Q1, Q2 and so on."""
    tags = [f"Q{number}" for number in range(1, len(wordings) + 1)]
    import_ids = ['{"ImportId":"x"}'] * len(row)
    return [["ResponseId", *tags], ["Response ID", *wordings], import_ids, row]


def test_moved_columns_are_found_by_their_headers(survey, export_rows, expected_responses):
    survey.load_export(export_rows, "--text 5 --reference 4 --family satisfaction")
    later_rows = [*export_rows, ["010", "Di", "", "5", "Lovely"]]
    survey.load_export([row[::-1] for row in later_rows])
    responses = survey.fetch_rows("response_id, reference_rating, text")
    assert responses == [*expected_responses, ("010", 5, "Lovely")]
    assert survey.load_result.changed_count == 1


def test_suggested_fixes_map_renamed_columns_across_three_waves(survey, fetch_attributes):
    first_header = (
        "Response ID,Area,Rate the food,Why that food score?,Rate the staff,Say more about staff"
    )
    survey.load_export(
        f"{first_header} / a,North,5,Tasty soup,1,Rude waiter",
        "--text 4 --reference 3 --question food --text 6 --reference 5 --question staff "
        "--family quality --keep Area",
    )
    for export in [
        "Response ID,Rate our staff,Tell us about the staff,Email,Rate the food,"
        "What about the food?,Your area / b,2,Slow waiter,b@example.org,4,Good bread,South",
        "Your area,How was the meal?,Why that meal score?,Response ID,Rate our staff,"
        "Tell us about the staff / East,3,Plain rice,c,5,Kind host",
    ]:
        survey.apply_suggested_fix(survey.expect_validation_error(export, match="lacks columns"))
    assert survey.fetch_rows(QUESTION_COLUMNS) == [
        ("food", 5, "Tasty soup"),
        ("staff", 1, "Rude waiter"),
        ("food", 4, "Good bread"),
        ("staff", 2, "Slow waiter"),
        ("food", 3, "Plain rice"),
        ("staff", 5, "Kind host"),
    ]
    assert fetch_attributes()[::2] == [{"area": "North"}, {"area": "South"}, {"area": "East"}]
    # The definition keeps every header, so the first layout still loads.
    assert len(survey.definition.find_question("food").text) == 3
    assert len(survey.load_export(f"{first_header} / d,West,1,Cold,1,Absent")) == 8


def test_repeated_header_is_identified_by_the_preceding_column(survey):
    flags = "--text 3 --reference 2 --question room --text 5 --reference 4 --question bar"
    survey.load_export("ID,Room,Why,Bar,Why / 1,5,Quiet,2,Loud", f"{flags} --family quality")
    survey.load_export("ID,Bar,Why,Room,Why / 2,1,Shut,4,Clean")
    assert survey.fetch_rows(QUESTION_COLUMNS)[2:] == [("bar", 1, "Shut"), ("room", 4, "Clean")]


def test_qualtrics_tag_with_another_wording_is_rejected(survey):
    survey.load_export(
        make_qualtrics_export(["About the food?"], ["R_1", "Tasty"]), "--text Q1 --family quality"
    )
    survey.expect_validation_error(
        make_qualtrics_export(["Your address?"], ["R_2", "4 Mill Lane"]), match="Q1: About the food"
    )


def test_swapped_qualtrics_blocks_keep_their_questions(survey):
    van_block, desk_block = ["Rate the van", "Why?"], ["Rate the desk", "Why?"]
    survey.load_export(
        make_qualtrics_export(van_block + desk_block, ["R_1", 5, "Prompt", 1, "Curt"]),
        "--text Q2 --reference Q1 --text Q4 --reference Q3 --family quality",
    )
    fixes = survey.expect_validation_error(
        make_qualtrics_export(desk_block + van_block, ["R_2", 2, "Slow", 4, "Tidy"]), match="lacks"
    )
    survey.apply_suggested_fix(fixes)
    assert survey.fetch_rows(QUESTION_COLUMNS)[2:] == [("Q2", 4, "Tidy"), ("Q4", 2, "Slow")]


def test_follow_up_after_another_rating_needs_one_confirmation(survey):
    survey.load_export(f"{HEADER} / a,4,Fine", FIRST_LOAD_FLAGS)
    fixes = survey.expect_validation_error(
        "Response ID,Parking,Why,Score / b,3,Full,5", match="now follows 'Parking'"
    )
    assert len(survey.apply_suggested_fix(fixes)) == 2
    assert len(survey.load_export("Response ID,Parking,Why,Score / c,4,Room,5")) == 3


def test_omitted_reference_and_segment_columns_keep_their_stored_values(survey, fetch_attributes):
    survey.load_export(f"{HEADER},Team / a,4,Fine,Red", f"{FIRST_LOAD_FLAGS} --keep Team")
    fixes = survey.expect_validation_error(
        "Response ID,Why / a,Fine / b,Cold", match="'Score', 'Team'"
    )
    assert survey.apply_suggested_fix(fixes, "no longer") == [(4, "Fine"), (None, "Cold")]
    assert fetch_attributes() == [{"team": "Red"}, {}]
