"""`ssr generate` against a loopback server."""

import csv
from collections import Counter

import pytest

from helpers.provider_server import ScriptedReply
from helpers.support import (
    QUESTIONS,
    fetch_current_rows,
    load_test_batch,
    make_responses,
    run_ssr,
    write_batch,
)
from ssr_ingest.config.project import read_seed

TWO_QUESTIONS = [
    *QUESTIONS,
    {"question_id": "q2", "text": "Does parking matter?", "family": "importance"},
]
CUT_OFF_REPLY = ScriptedReply("Half a sen", "cut")


@pytest.fixture
def generate(server, tmp_path):
    """Run `ssr generate` and return the rows of responses.csv. The CLI's result is in `.result`."""

    def run_generate(*flags, llm="openai:gpt-6-luna", expect_success=True):
        questions_path = write_batch(tmp_path / "in", questions=TWO_QUESTIONS) / "questions.csv"
        command = ["generate", questions_path, "--llm", llm, "--out", tmp_path / "out", *flags]
        run_generate.result = run_ssr(tmp_path / "home", *command, expect_success=expect_success)
        if (path := tmp_path / "out" / "responses.csv").exists():
            return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        return None

    return run_generate


@pytest.fixture
def panel_flags(tmp_path):
    """Flags for a panel of eight personas, a quarter of them old, who see one concept."""
    quotas = [
        {"attribute": "Age", "value": "old", "share": "25%"},
        {"attribute": "Age", "value": "young", "share": "75%"},
    ]
    write_batch(tmp_path, quotas=quotas)
    (tmp_path / "kettle.txt").write_text("A kettle that sings.")
    return ["--quotas", tmp_path / "quotas.csv", "--size", 8, "--concept", tmp_path / "kettle.txt"]


def test_targeted_mode_generates_each_combination_exactly_once(generate, server):
    rows = generate("--repeats", 2)
    # Personas x questions x scale points x repeats.
    assert len({(row["question_id"], row["response_id"]) for row in rows}) == 5 * 2 * 5 * 2
    assert set(Counter(row["case_id"] for row in rows).values()) == {10}
    assert generate("--repeats", 2) == rows
    assert len(server.requests) == 100


def test_targeted_prompts_name_the_construct_but_no_anchor(generate, server):
    generate()
    request_text = str(server.requests)
    assert "how much it matters to you" in request_text
    assert not any(
        len(row["text"]) > 25 and row["text"] in request_text
        for row in read_seed("anchor_statements")
    )


def test_cut_off_reply_gives_a_row_without_text(generate, server, warehouse, tmp_path):
    server.script = lambda body: CUT_OFF_REPLY if "at 1," in str(body) else None
    row = next(row for row in generate() if row["reference_rating"] == "1")
    assert (row["text"], row["generation_status"]) == ("", "cut_off")
    assert load_test_batch(warehouse, tmp_path / "out")


def test_response_that_states_a_rating_is_flagged(generate, server):
    server.script = lambda body: ScriptedReply("A solid 2/5")
    assert {row["states_number"] for row in generate()} == {"true"}


def test_formula_is_escaped_in_the_file_and_restored_on_load(generate, server, warehouse, tmp_path):
    formula = "=2+2 is a solid 2/5"
    server.script = lambda body: ScriptedReply(formula)
    assert generate()[0]["text"].startswith("'")
    load_test_batch(warehouse, tmp_path / "out")
    assert {row["text"] for row in fetch_current_rows(warehouse, "responses")} == {formula}


def test_failed_run_exits_with_3_and_the_next_sends_only_the_rest(generate, server, tmp_path):
    def cut_off_five_and_fail_after_twenty(body):
        if len(server.requests) > 20:
            return ScriptedReply(status=400, error_message="Your credit balance is too low")
        return CUT_OFF_REPLY if len(server.requests) <= 5 else None

    server.script = cut_off_five_and_fail_after_twenty
    first_rows = generate("--concurrency", 1, expect_success=False)
    assert generate.result.exit_code == 3
    assert "credit balance is too low" in generate.result.stderr
    server.reset()
    (tmp_path / "home" / "ssr.yml").write_text("models: {'openai:gpt-6-luna': {max_tokens: 9000}}")
    second_rows = generate()
    assert {row["generation_status"] for row in second_rows} == {"answered"}
    assert len(server.requests) == 35
    # This includes `generation_key`, by which erasure finds a response's call.
    assert second_rows[5:20] == first_rows[5:20]


def test_responses_generated_with_a_temperature_are_reused_after_delisting(
    generate, server, tmp_path
):
    settings_path = tmp_path / "home" / "ssr.yml"
    settings_path.parent.mkdir()
    settings_path.write_text("models: {'openai:delisted': {takes_temperature: true}}")
    rows = generate(llm="openai:delisted")
    assert {body["temperature"] for body in server.requests} == {0.7}
    server.reset()
    settings_path.unlink()
    assert generate(llm="openai:delisted") == rows
    assert server.requests == []


def test_panel_mode_answers_every_question_in_one_call(generate, server, panel_flags):
    rows = generate(*panel_flags)
    assert Counter((row["age"], row["concept"]) for row in rows) == {
        ("old", "kettle"): 4,
        ("young", "kettle"): 12,
    }
    assert len(server.requests) == 8


def test_direct_flag_asks_the_same_panel_for_ratings(
    generate, server, warehouse, tmp_path, panel_flags
):
    generate(*panel_flags, "--direct")
    assert len(server.requests) == 16
    assert all("A kettle that sings." in str(body) for body in server.requests)
    load_test_batch(warehouse, tmp_path / "out")
    ratings = fetch_current_rows(warehouse, "recorded_ratings")
    assert [(row["prompt_variant"], row["rating"]) for row in ratings] == [("direct", 4)] * 16


def test_dry_run_sends_and_writes_nothing(generate, server):
    assert generate("--dry-run") is None
    assert "would cost from $" in generate.result.stdout
    assert server.requests == []


def test_batch_that_was_not_generated_is_never_overwritten(generate, server, tmp_path):
    write_batch(tmp_path / "out", responses=make_responses("human answer"))
    assert generate(expect_success=False)[0]["text"] == "human answer"
    assert server.requests == []


def test_reasoning_is_not_part_of_a_generated_answer(generate, server):
    server.script = lambda body: ScriptedReply("I should sound calm.\n</think>\nIt was all right.")
    assert {row["text"] for row in generate()} == {"It was all right."}
