"""Run the commands in docs/concept-test.md, from the questionnaire to the report."""

import json
import re
import shlex
import shutil
from contextlib import chdir
from types import SimpleNamespace

import pytest

from helpers.mock_provider import open_mock_provider
from helpers.provider_server import ScriptedReply, extract_response_text
from helpers.support import REPOSITORY_ROOT, query_marts, run_ssr

RESPONSES_BY_CONCEPT = {
    "seaweed": "No chance, I would never buy that.",
    "Garden mint": "I would definitely buy it, straight into my basket.",
    "spiced plum": "Maybe, maybe not. I am undecided.",
}


def build_panel_reply(body):
    """Write texts that agree with the human responses, rate each text 2, and always choose 5."""
    if "output_config" not in body:
        return None
    fields = body["output_config"]["format"]["schema"]["properties"]
    if "confidence" in fields:
        assert extract_response_text(body) in RESPONSES_BY_CONCEPT.values()
        return ScriptedReply(json.dumps({"rating": 2, "confidence": 0.5}))
    (text,) = (
        text for concept, text in RESPONSES_BY_CONCEPT.items() if concept in json.dumps(body)
    )
    values = {name: text if field.get("type") == "string" else 5 for name, field in fields.items()}
    return ScriptedReply(json.dumps(values))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Run the documented commands, then load the panel and the people under different questions."""
    directory = tmp_path_factory.mktemp("concept_test")
    state_directory = directory / "state"
    example = shutil.copytree(REPOSITORY_ROOT / "examples" / "concept_test", directory / "study")
    page = (REPOSITORY_ROOT / "docs" / "concept-test.md").read_text()
    commands = re.findall(r"^ +ssr (.*)", page, re.MULTILINE)
    study = SimpleNamespace(directory=state_directory)
    with open_mock_provider() as server, chdir(example):
        server.script = build_panel_reply
        study.log = "".join(
            run_ssr(state_directory, *shlex.split(line)).stderr for line in commands
        )
        study.report = (example / "report.html").read_text()
        run_ssr(state_directory, "ingest", "panel", "--survey", "apart")
        flags = ["--survey", "apart", "--reference", "Would you buy it?"]
        flags += ["--family", "purchase_intent"]
        study.mismatch_log = run_ssr(state_directory, "run", "people.csv", *flags).stderr
    return study


def test_the_documented_commands_match_the_panel_to_the_people(study):
    assert "meet people" not in study.log


def test_the_report_ranks_the_concepts_for_people_and_panel(study):
    assert re.search("People ranked the concepts “Mint” .*, “Plum” .*, “Kelp”", study.report)
    assert "The panel also put “Mint” first." in study.report


def test_the_report_compares_the_rating_methods(study):
    pattern = "closest to people by SSR: .* by an LLM and .* by asking for the number"
    assert re.search(pattern, study.report)


@pytest.mark.parametrize("label", ["People", "Panel, by SSR", "Panel, by an LLM"])
def test_the_report_plots_each_source(study, label):
    assert f">{label}</text>" in study.report


def test_mismatched_question_ids_log_the_fix(study):
    assert "load their export with --survey apart --question buy" in study.mismatch_log


def test_mismatched_question_ids_are_published_as_a_panel_gap(study):
    gaps = query_marts(study.directory, "select survey_id, reason from fct_panel_gaps")
    assert gaps == [("apart", "other_question")]
