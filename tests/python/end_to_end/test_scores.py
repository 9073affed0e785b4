"""Scores of a concept test, for each rater."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    query_marts,
    query_warehouse,
    run_ssr,
    write_batch,
)

TEXTS_BY_LEVEL = {1: NEGATIVE_TEXT, 3: NEUTRAL_TEXT, 5: POSITIVE_TEXT}
LEVEL_SHARES_BY_CONCEPT = {
    "Kelp": [0.6, 0.3, 0.1],
    "Mint": [0.4, 0.3, 0.3],
    "Plum": [0.3, 0.3, 0.4],
    "Yuzu": [0.1, 0.3, 0.6],
}
DIRECT_RATER = "recorded:model/direct"


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    """Run a panel whose texts equal the human texts and whose direct ratings are reversed."""
    generator, responses, direct_ratings = np.random.default_rng(0), [], []
    for concept, shares in LEVEL_SHARES_BY_CONCEPT.items():
        for respondent_id, level in enumerate(generator.choice([*TEXTS_BY_LEVEL], 24, p=shares)):
            row = {"question_id": "q1", "text": TEXTS_BY_LEVEL[level], "concept": concept}
            # Every third respondent's reference ratings are all off by one point.
            reference_rating = level
            if respondent_id % 3 == 0:
                reference_rating += 1 if level < 5 else -1
            human_ids = {"response_id": f"{concept}{respondent_id}", "respondent_id": respondent_id}
            generated_ids = {"response_id": f"made-{concept}{respondent_id}"}
            responses += [
                row | human_ids | {"reference_rating": reference_rating},
                row | generated_ids | {"source": "generated"},
            ]
            direct_ratings.append(
                generated_ids | {"model": "model", "prompt_variant": "direct", "rating": 6 - level}
            )
    directory = tmp_path_factory.mktemp("scores")
    batch = write_batch(
        directory / "teas", questions=QUESTIONS, responses=responses, llm_ratings=direct_ratings
    )
    run_ssr(directory / "state", "run", batch)
    return directory / "state"


def test_concepts_are_ranked_for_every_rater(state_directory):
    sql = "select source || ' ' || rater_id, concept from fct_concept_ranks where concept_rank = 1"
    assert dict(query_marts(state_directory, sql)) == {
        "human default": "Yuzu",
        "generated default": "Yuzu",
        "generated paper": "Yuzu",
        f"generated {DIRECT_RATER}": "Kelp",
    }


def test_fidelity_is_computed_for_every_rater(state_directory):
    sql = (
        "select rater_id, wasserstein_distance from fct_rater_fidelity where segment_value = 'Yuzu'"
    )
    distances = dict(query_marts(state_directory, sql))
    assert distances["default"] < 0.5 < 1 < distances[DIRECT_RATER]


def test_correlation_attainment_is_computed_for_every_rater(state_directory):
    attainments = dict(
        query_marts(
            state_directory, "select rater_id, correlation_attainment from fct_rater_attainment"
        )
    )
    assert (attainments["default"], attainments[DIRECT_RATER]) == (1, -1)


def test_the_headline_attainment_uses_the_primary_rater(state_directory):
    assert query_marts(state_directory, "select rater_id from fct_correlation_attainment") == [
        ("default",)
    ]


def test_accuracy_intervals_count_respondents_and_not_responses(state_directory):
    ((share, low, high),) = query_marts(
        state_directory,
        "select exact_share, exact_ci_low, exact_ci_high from fct_rater_accuracy "
        "where rater_id = 'default' and source = 'human'",
    )
    assert share == pytest.approx(2 / 3)
    assert (low, high) == pytest.approx(proportion_confint(16, 24, method="wilson"), abs=0.02)


@pytest.fixture(scope="module")
def rescoring(state_directory, tmp_path_factory):
    """Set an unknown primary rater and then the direct rater, in a copy of the state directory."""
    directory = tmp_path_factory.mktemp("rescoring") / "state"
    shutil.copytree(state_directory, directory, symlinks=True)
    command = ["run", "--survey", "teas", "--primary-rater"]
    error = run_ssr(directory, *command, "nobody", expect_success=False).output
    run_ssr(directory, *command, DIRECT_RATER)
    return SimpleNamespace(directory=directory, unknown_rater_error=error)


def test_an_unknown_primary_rater_is_rejected_with_the_valid_ids(rescoring):
    assert DIRECT_RATER in rescoring.unknown_rater_error


def test_estimates_use_the_primary_rater(rescoring):
    sql = "select rater_id, mean from rpt_estimates where segment_value = 'Yuzu' order by source"
    (generated_rater, generated_mean), (_, human_mean) = query_marts(rescoring.directory, sql)
    assert generated_rater == DIRECT_RATER
    assert generated_mean < 2.5 < 3.5 < human_mean


def test_fidelity_uses_the_primary_rater(rescoring):
    sql = "select distinct rater_id from fct_synthetic_fidelity"
    assert query_marts(rescoring.directory, sql) == [(DIRECT_RATER,)]


def test_the_survey_definition_shows_the_primary_rater(rescoring):
    assert f"primary_rater: {DIRECT_RATER}" in run_ssr(rescoring.directory, "survey", "teas").stdout


def test_a_question_without_trends_is_recorded_as_computed(rescoring):
    pending_keys_sql = """
        select estimates_key from main_intermediate.int_estimate_hashes where is_primary
        except select estimates_key from main_intermediate.int_estimates_computed
    """
    assert query_marts(rescoring.directory, "from fct_segment_trends") == []
    assert query_warehouse(rescoring.directory, pending_keys_sql) == []
