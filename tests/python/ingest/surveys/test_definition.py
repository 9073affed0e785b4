"""A survey's definition can be printed as YAML, edited and loaded again."""

import pytest
import yaml

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import SsrError
from ssr_ingest.loading.batches import load_batch

HEADER = "Response ID,Score,Why"


def load_definition(survey, yaml_text):
    path = survey.write_export(yaml_text.encode(), "definition.yml")
    load_batch(survey.connection, InputBatch(path, survey.name, {"definition": path}))


def edit_definition(survey, edit):
    """Apply `edit` to the parsed YAML of the survey's definition, and load the result."""
    document = yaml.safe_load(survey.definition.to_yaml())
    edit(document)
    load_definition(survey, yaml.safe_dump(document))


@pytest.fixture
def coded_survey(survey):
    """A survey whose levels and missing code YAML would convert to booleans and numbers."""
    flags = f"{FIRST_LOAD_FLAGS} --levels No|01|Yes --keep Team --missing 00"
    survey.load_export(f"{HEADER},Team / a,Yes,Fine,Red", flags)
    return survey


def test_definition_round_trips_through_yaml(coded_survey):
    expected = coded_survey.definition
    edit_definition(coded_survey, lambda document: None)
    assert coded_survey.definition == expected


def test_definition_can_be_reused_for_a_new_survey(coded_survey):
    yaml_text = coded_survey.definition.to_yaml()
    coded_survey.name = "copy"
    load_definition(coded_survey, yaml_text)
    rows = coded_survey.load_export(f"{HEADER},Team / b,01,Hm,Blue / c,00,Eh,Red")
    assert rows == [(2, "Hm"), (None, "Eh")]


def test_edit_corrects_a_question(survey):
    survey.load_export(f"{HEADER} / a,4,Fine", FIRST_LOAD_FLAGS)
    edit_definition(
        survey,
        lambda document: document["questions"][0].update(reversed=True, wording="How was it?"),
    )
    assert survey.definition.questions[0].reversed


def test_edit_backfills_an_added_segment_and_deletes_a_removed_one(survey, fetch_attributes):
    survey.load_export(
        f"{HEADER},Team,Illness / a,4,Fine,Red,flu", f"{FIRST_LOAD_FLAGS} --keep Illness"
    )
    edit_definition(
        survey, lambda document: document.update(segments=[{"name": "team", "headers": "Team"}])
    )
    assert fetch_attributes() == [{"team": "Red"}]
    assert "flu" not in str(survey.connection.sql("from raw.responses").fetchall())


@pytest.mark.parametrize(
    ("edit", "expected_message"),
    [
        (lambda document: document.update(file="cumulative"), "file is"),
        (lambda document: document.update(questions=[]), "lacks the stored question"),
        (
            lambda document: document["questions"][0].update(scale=[1, 3]),
            "leaves out the reference",
        ),
        (lambda document: document["questions"][0].update(family="joy"), "'joy' is unknown"),
    ],
)
def test_invalid_edit_is_rejected_with_its_cause(survey, edit, expected_message):
    survey.load_export(f"{HEADER} / a,4,Fine", FIRST_LOAD_FLAGS)
    with pytest.raises(SsrError, match=expected_message):
        edit_definition(survey, edit)
