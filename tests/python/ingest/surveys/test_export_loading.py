"""The checks and backfills that run when files are loaded into a defined survey."""

import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.errors import SsrError

HEADER = "Response ID,Score,Why"


def make_ward_export(*response_ids):
    """Return an export in which each row's ward is the first letter of its id."""
    rows = [
        f"{response_id},4,Fine,{response_id[0]},flu {response_id[0]}"
        for response_id in response_ids
    ]
    return " / ".join([f"{HEADER},Ward,Illness", *rows])


def predict_from_first_digit(questions, anchors, responses):
    """Predict each text's first digit, negated if the question is reversed."""
    sign = -1 if questions[0]["is_reversed"] else 1
    return [sign * int(response["text"][0]) for response in responses]


def test_same_file_with_the_same_flags_is_not_loaded_twice(survey, export_rows):
    path = survey.write_export(export_rows)
    flags = "--text 5 --reference 4 --family satisfaction"
    survey.load_export(path, flags)
    survey.load_export(path, flags)
    assert survey.load_result is None


def test_reused_ids_overwrite_stored_responses_only_with_the_id_flag(survey, export_rows):
    survey.load_export(export_rows, "--text 5 --family satisfaction")
    header, *data_rows = export_rows
    path = survey.write_export([header, *([*row[:4], "Other"] for row in data_rows)])
    survey.expect_validation_error(path, match="restart")
    assert {text for _, text in survey.load_export(path, "--id ID")} == {"Other"}


def test_batch_cannot_change_the_scale_of_a_stored_question(warehouse, tmp_path):
    load_test_batch(warehouse, tmp_path / "a", questions=QUESTIONS, responses=make_responses("x"))
    rescaled = [QUESTIONS[0] | {"scale_min": 0, "scale_max": 10}]
    with pytest.raises(SsrError, match="Give the question a new id"):
        load_test_batch(
            warehouse, tmp_path / "b", questions=rescaled, responses=make_responses("y", start=2)
        )


def test_columns_that_no_flag_names_are_not_stored(survey, fetch_attributes):
    survey.load_export(make_ward_export("a1", "a2", "b1", "b2"), FIRST_LOAD_FLAGS)
    survey.load_export(make_ward_export("c1"))
    assert fetch_attributes() == [{}] * 5
    survey.load_export(make_ward_export("d1"), "--keep Ward")
    assert "flu" not in str(survey.fetch_rows("*"))


def test_new_segment_is_backfilled_from_the_files_that_still_exist(survey, fetch_attributes):
    survey.load_export(make_ward_export("a1", "a2", "b1", "b2"), FIRST_LOAD_FLAGS)
    deleted_path = survey.write_export(make_ward_export("c1"))
    survey.load_export(deleted_path)
    deleted_path.unlink()
    survey.load_export(make_ward_export("d1"), "--keep Ward")
    assert "1 earlier responses have no ward" in survey.notes
    survey.load_export(make_ward_export("e1"))
    wards = [attributes.get("ward") for attributes in fetch_attributes()]
    assert wards == ["a", "a", "b", "b", None, "d", "e"]


def test_directory_with_an_export_named_responses_csv_loads(survey):
    survey.load_export(f"{HEADER} / a,4,Fine", FIRST_LOAD_FLAGS)
    directory = survey.write_export(f"{HEADER} / b,2,Cold", "inbox/responses.csv").parent
    assert survey.load_export(directory) == [(4, "Fine"), (2, "Cold")]


def test_same_file_name_in_another_directory_does_not_merge_two_surveys(survey):
    first_path = survey.write_export("Score,Why / 5,Comfy bed", "inn/s.csv")
    second_path = survey.write_export("Score,Why / 1,Long queue", "bank/s.csv")
    survey.run_command(f"{first_path} {FIRST_LOAD_FLAGS}")
    with pytest.raises(SsrError, match="name of its own"):
        survey.run_command(f"{second_path} {FIRST_LOAD_FLAGS}")


@pytest.mark.parametrize(
    ("fix_purpose", "expected_rating", "expected_reversed"),
    [("codes run", 1, False), ("Or,", 5, True), ("is right", 5, False)],
)
def test_references_anticorrelated_with_their_texts_need_one_confirmation(
    survey, fix_purpose, expected_rating, expected_reversed
):
    def make_export(id_prefix):
        rows = [
            [f"{id_prefix}{index}", 5 - index % 5, f"{index % 5} smiles"] for index in range(15)
        ]
        return [HEADER.split(","), *rows]

    survey.predict_ratings = predict_from_first_digit
    fixes = survey.expect_validation_error(
        make_export("r"), FIRST_LOAD_FLAGS, match="run against their texts"
    )
    assert survey.apply_suggested_fix(fixes, fix_purpose)[0] == (expected_rating, "0 smiles")
    assert survey.definition.questions[0].reversed == expected_reversed
    assert len(survey.load_export(make_export("nr"))) == 30
