"""Accuracy and coverage on the shared evaluation data, and on the paper's data."""

import re

import pytest

from accuracy import copy_batch, is_in_range, read_true_ratings, summarize_ratings
from helpers.paper_figures import (
    CLAUDE_345,
    SSR_69,
    SSR_345,
    PaperFigures,
    assert_documented_figures_match,
)
from helpers.support import (
    REPOSITORY_ROOT,
    SHARED_DIR,
    connect_to_marts,
    query_marts,
    requires_shared_data,
    run_ssr,
)
from intervals import (
    LABEL_COUNTS,
    check_text_only_coverage,
    compute_label_efficiency,
    read_survey,
    simulate_coverage,
)
from ssr_warehouse.results.analyses import resolve_query

pytestmark = requires_shared_data

README = (REPOSITORY_ROOT / "README.md").read_text()
# The survey `built_in` rates the paper's responses with the built-in anchors. The survey `paper`
# uses the paper's anchors.
BATCHES = {
    "built_in": "paper",
    "nhs": "human/nhs_fft",
    "clothing": "human/clothing_reviews",
    "cncf": "human/cncf_recommend",
    "worry": "human/covid_worry",
    "texts": "cases/texts",
}
HEADLINES = {
    "The paper's 69": ("built_in", "human"),
    "The paper's 345": ("built_in", "generated"),
    "NHS comments": ("nhs", "human"),
    "Clothing reviews": ("clothing", "human"),
    "CNCF recommendations, 1 to 10": ("cncf", "human"),
    "Worry messages, 1 to 9": ("worry", "human"),
}


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    state_directory = tmp_path_factory.mktemp("evaluation")
    run_ssr(state_directory, "ingest", SHARED_DIR / "paper", "--study")
    improve = SHARED_DIR / "cases" / "files" / "nothing-to-improve" / "improve.csv"
    run_ssr(state_directory, "ingest", improve, "--text", "2", "--family", "satisfaction")
    batches = [
        copy_batch(SHARED_DIR / path, state_directory / name) for name, path in BATCHES.items()
    ]
    run_ssr(state_directory, "run", *batches)
    return state_directory


def fetch_ratings(state_directory, name):
    with connect_to_marts(state_directory) as marts:
        ratings = marts.execute("from fct_ratings where survey_id = ?", [name]).df()
    return ratings.merge(read_true_ratings(SHARED_DIR / BATCHES[name]))


def parse_figure(summary, measure):
    return float(summary[measure].split()[0])


@pytest.mark.parametrize("title", HEADLINES)
def test_the_readmes_headline_figures_are_reproduced(state_directory, title):
    name, source = HEADLINES[title]
    ratings = fetch_ratings(state_directory, name).query(f"source == {source!r}")
    default, paper = (
        summarize_ratings(ratings[ratings["rater_id"] == rater_id])
        for rater_id in ("default", "paper")
    )
    rows = re.findall(rf"^\| {title} \| (\w+) \| ([\d.]+) \|", README, re.MULTILINE)
    assert rows
    for measure, documented in rows:
        # bf16 arithmetic can change one or two ratings.
        assert parse_figure(default, measure) == pytest.approx(float(documented), abs=0.02)
    assert parse_figure(default, "Spearman") >= parse_figure(paper, "Spearman")
    assert float(default["unrated"].strip("%")) <= 5


@pytest.mark.parametrize("name", ["nhs", "clothing", "cncf", "worry"])
def test_intervals_cover_the_values_of_the_reference_ratings(state_directory, name):
    survey = read_survey(state_directory, name)
    assert all(row["is_covered"] for row in check_text_only_coverage(survey))
    for label_count in LABEL_COUNTS:
        rows = simulate_coverage(survey, label_count, "level", draws=150)
        assert rows.groupby(["grain", "metric"])["is_covered"].mean().min() >= 0.93
    assert compute_label_efficiency(survey, rows, label_count) >= 1.7 or name in ("cncf", "worry")


def test_difficult_responses_are_rated_in_range(state_directory):
    assert (
        is_in_range(fetch_ratings(state_directory, "texts").query("rater_id == 'default'")).mean()
        >= 0.9
    )


def test_nothing_to_improve_is_rated_as_satisfied(state_directory):
    sql = "select min(rating), count(*) from fct_ratings where survey_id = 'improve' and is_adapted"
    ((min_rating, rating_count),) = query_marts(state_directory, sql)
    assert (min_rating >= 4, rating_count) == (True, 20)


def test_the_default_raters_errors_correlate_weakly_with_the_llms(state_directory):
    correlations = query_marts(
        state_directory,
        "select error_correlation from fct_compression join dim_raters using (rater_id) "
        "where survey_id = 'built_in' and source = 'generated' and method = 'llm' "
        "and baseline_rater_id = 'default' and paired_count = 345",
    )
    # docs/benchmarks.md gives this figure for both LLMs.
    assert [correlation for (correlation,) in correlations] == pytest.approx([0.33, 0.33], abs=0.05)


def test_the_papers_compression_reproduces(state_directory):
    rows = query_marts(
        state_directory,
        """
        select error_variance, baseline_error_variance, variance_ratio, levene_statistic
        from fct_compression
        where source = 'generated' and baseline_rater_id like 'recorded:voyage%'
            and rater_id like 'recorded:%'
        order by rater_id
        """,
    )
    assert rows[0] == pytest.approx((0.213, 0.870, 0.245, 60.028), abs=5e-4)
    assert rows[1][0] == pytest.approx(0.229, abs=5e-4)


def test_the_papers_accuracy_reproduces(state_directory):
    sql = "select sum(exact_count), sum(scored_count) from fct_domain_accuracy where rater_id = ?"
    rater = "recorded:voyage-3.5-lite/asymmetric/naturalistic/ablation_69"
    assert query_marts(state_directory, sql, rater) == [(46, 69)]


def test_every_figure_of_the_paper_is_matched_or_has_a_reason(state_directory):
    assert_documented_figures_match(state_directory)


def test_repeated_splits_agree_with_the_papers(state_directory):
    splits = PaperFigures(state_directory).find_row(
        "split_validation", SSR_69, metric="exact_share"
    )
    assert splits["mean"] == pytest.approx(0.6516, abs=0.03)


def test_the_papers_compression_is_explained_by_precision(state_directory):
    figures = PaperFigures(state_directory)
    pair = figures.find_row("compression", CLAUDE_345, baseline_rater_id=SSR_345)
    assert pair["spread_ratio"] > pair["baseline_spread_ratio"]
    assert "more precise, not because it compresses" in pair["verdict"]


def test_the_papers_tests_are_clustered_by_case(state_directory):
    figures = PaperFigures(state_directory)
    pair = figures.find_row("compression", CLAUDE_345, baseline_rater_id=SSR_345)
    assert pair["cluster_count"] == 69
    assert figures.find_hypothesis_test("rating_divergence")["clustered_p_value"] == pytest.approx(
        0.0015, abs=5e-4
    )


def test_a_study_computes_the_ablation(state_directory):
    sql = (
        "select count(*) from fct_ablation where rater_id like 'ablation:%' and survey_id = 'paper'"
    )
    assert query_marts(state_directory, f"{sql} and source = 'human'") == [(4,)]


def test_a_study_compares_the_anchor_sets(state_directory):
    naturalistic = PaperFigures(state_directory).find_row(
        "anchor_set_comparison", "anchors:naturalistic", source="human"
    )
    assert 0 < naturalistic["similarity_spread"] < 1 - naturalistic["inter_anchor_similarity"] < 0.3


def test_the_review_queue_puts_the_largest_gap_first(state_directory):
    gaps = query_marts(
        state_directory,
        "select greatest(gap, 1) from fct_review_queue where survey_id = 'paper' order by priority",
    )
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[0] > (1,)


@pytest.mark.parametrize(
    "path", sorted((REPOSITORY_ROOT / "analyses").rglob("*.sql")), ids=lambda path: path.stem
)
def test_each_analysis_runs_on_the_published_marts(state_directory, path):
    rows = query_marts(state_directory, resolve_query(path.stem))
    # These surveys have one wave and no concepts.
    empty_analyses = ("did_it_move", "who_moved", "has_anything_drifted", "which_concept_won")
    assert bool(rows) != (path.stem in empty_analyses)
