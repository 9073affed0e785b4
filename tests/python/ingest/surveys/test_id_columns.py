"""A new survey identifies rows by a submission's id, and respondents by a person's id."""

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS


@pytest.mark.parametrize("submission_header", ["Submission ID", "entryId", "Response ID", "#"])
@pytest.mark.parametrize("person_header", ["Respondent ID", "participant_id"])
def test_second_submission_of_a_person_is_a_new_row(survey, submission_header, person_header):
    header = f"{person_header},{submission_header},Score,Why"
    survey.load_export(f"{header} / ann,s1,2,Late bus / bob,s2,4,Clean seats", FIRST_LOAD_FLAGS)
    survey.load_export(f"{header} / ann,s3,5,On time today")
    expected = [("s1", "ann"), ("s2", "bob"), ("s3", "ann")]
    assert survey.fetch_rows("response_id, respondent_id") == expected


def test_stored_definition_keeps_its_id_column(survey):
    survey.load_export("Respondent ID,Score,Why / ann,2,Late bus", FIRST_LOAD_FLAGS)
    survey.load_export("Submission ID,Respondent ID,Score,Why / s2,bob,4,Clean seats")
    assert (survey.definition.id, survey.definition.respondent) == (["Respondent ID"], [])


def test_id_option_overrides_the_submission_id(survey):
    survey.load_export(
        "Submission ID,Respondent ID,Score,Why / s1,ann,2,Late bus",
        f"{FIRST_LOAD_FLAGS} --id 'Respondent ID'",
    )
    assert (survey.definition.id, survey.definition.respondent) == (["Respondent ID"], [])


def test_generic_id_that_repeats_does_not_outrank_a_respondent_id(survey):
    survey.load_export("ID,Respondent ID,Score,Why / 7,ann,2,Late / 7,bob,4,Ok", FIRST_LOAD_FLAGS)
    assert survey.definition.id == ["Respondent ID"]


@pytest.mark.parametrize(("header", "cell"), [("Customer ID", "c9"), ("Respondent ID", "N/A")])
def test_account_id_or_column_with_placeholders_is_suggested_and_not_stored(survey, header, cell):
    survey.load_export(f"Response ID,{header},Score,Why / s1,{cell},2,Late", FIRST_LOAD_FLAGS)
    assert survey.fetch_rows("respondent_id") == [("s1",)]
    assert f"--respondent '{header}'" in survey.notes
