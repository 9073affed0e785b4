"""`ssr anchors check` and `ssr anchors draft`."""

import json

import pytest

from helpers.provider_server import ScriptedReply
from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    load_test_batch,
    make_responses,
    run_ssr,
    write_batch,
)


@pytest.mark.parametrize(
    ("family", "texts", "problems"),
    [
        ("satisfaction", [NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT], []),
        ("satisfaction", [NEGATIVE_TEXT, POSITIVE_TEXT, NEUTRAL_TEXT], [("2 and 3", "misordered")]),
        (
            "heat",
            ["Icy cold.", "It was warm.", "It was warm!", "Scorching."],
            [("2 and 3", "indistinct")],
        ),
    ],
)
def test_check_reports_misordered_and_indistinct_points(tmp_path, family, texts, problems):
    rows = [{"family": family, "point": point, "text": text} for point, text in enumerate(texts, 1)]
    directory = write_batch(tmp_path / "custom", anchors=rows)
    result = run_ssr(tmp_path, "anchors", "check", directory, "--json", expect_success=not problems)
    assert [(row["points"], row["problem"]) for row in json.loads(result.stdout)] == problems


@pytest.fixture
def run_draft(server, tmp_path):
    """Return a function that drafts three anchor sets, of which the LLM completes one."""
    complete_set = json.dumps({"point_1": "Bland", "point_2": "Warm", "point_3": "Fiery"})
    server.script = lambda body: ScriptedReply(
        complete_set if "phone" in str(body) else '{"point_1": "Bland"}'
    )
    command = ["anchors", "draft", "Spice level", "--llm", "openai:gpt-4.1", "--points", 3]
    command += ["--out", tmp_path / "batch" / "anchors.csv"]
    return lambda **options: run_ssr(tmp_path / "state", *command, **options)


def test_draft_keeps_only_complete_sets(run_draft):
    assert "Wrote 1 of 3" in run_draft().stderr


def test_draft_does_not_overwrite_its_output_file(run_draft):
    run_draft()
    assert "may hold your edits" in run_draft(expect_success=False).stderr


def test_drafted_anchors_can_be_loaded(run_draft, warehouse, tmp_path):
    run_draft()
    questions = [{"question_id": "q1", "text": "How hot?", "family": "spice level"}]
    result = load_test_batch(
        warehouse, tmp_path / "batch", questions=questions, responses=make_responses("Hot")
    )
    assert result.changed_count
