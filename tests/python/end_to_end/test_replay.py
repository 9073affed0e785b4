"""`ssr replay`, on a clone of the paper's repository."""

import json
from types import SimpleNamespace

import pytest

from helpers.paper_figures import assert_documented_figures_match
from helpers.support import SHARED_DIR, requires_shared_data, run_ssr

pytestmark = requires_shared_data

PAPER_CLONE = SHARED_DIR / "paper_original"


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    state_directory = tmp_path_factory.mktemp("replay")
    summary = json.loads(run_ssr(state_directory, "replay", PAPER_CLONE, "--json").stdout)
    return SimpleNamespace(directory=state_directory, summary=summary)


def test_the_marts_have_every_documented_figure(replay):
    assert_documented_figures_match(replay.directory)


def test_every_headline_figure_agrees_with_the_paper(replay):
    assert [figure["agrees"] for figure in replay.summary["figures"]] == [True] * 15


def test_the_built_in_raters_rate_the_papers_texts(replay):
    text_counts = {(rater["rater_id"], rater["texts"]) for rater in replay.summary["raters"]}
    assert {("default", 69), ("paper", 345)} <= text_counts


def test_a_second_replay_prints_the_figures_without_rebuilding(replay):
    result = run_ssr(replay.directory, "replay", PAPER_CLONE)
    assert "Nothing new" in result.stderr
    assert "0.213" in result.stdout
