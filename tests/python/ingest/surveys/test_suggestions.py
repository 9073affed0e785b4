"""Messages suggest likely text, rating and segment columns."""

from helpers.survey_loader import FIRST_LOAD_FLAGS


def test_load_without_flags_suggests_a_command(survey):
    rows = [["ID", "Name", "Email", "Score", "Why?"]]
    rows += [[index, "Al Bo", "", index % 10 + 1, f"Took {index} minutes"] for index in range(20)]
    survey.expect_validation_error(
        rows, match="--text 5 --reference 4 --family FAMILY --scale 1-10"
    )


def test_only_free_text_is_suggested_and_positions_count_unnamed_columns(survey):
    tools = ["A text editor", "The web console", "A phone app"]
    filler_names = [f"c{index}" for index in range(80)]
    rows = [["", "", *filler_names, "Tools", "A phone app", "Anything else?"]]
    for index in range(20):
        multi_select_cell = "; ".join(tools[index % 3 : index % 4 + 2])
        checkbox_cell = "A phone app" if index == 1 else ""
        rows.append(["", "", *["x"] * 80, multi_select_cell, checkbox_cell, f"Took {index} days"])
    survey.expect_validation_error(
        rows, match=r"Likely text columns:\n +85  Anything else\?\nFAMILY"
    )


def test_closed_question_is_suggested_as_a_segment(survey):
    survey.load_export(
        "Response ID,Score,Why,Ward / a1,4,Fine,a / a2,4,Fine,a / b1,4,Fine,b / b2,4,Fine,b",
        FIRST_LOAD_FLAGS,
    )
    assert "--keep Ward" in survey.notes
