"""The theme models, with the real sentence model and without starting dbt."""

import random
from types import SimpleNamespace

import pytest

import themes as benchmark
from helpers.support import SHARED_DIR, requires_shared_data
from ssr_ingest.erasure.raw_tables import erase_batch, erase_respondent, erase_survey
from themes import build_marts

TEXTS_BY_TOPIC = benchmark.read_planted_complaints()
OPEN_QUESTIONS = [{"question_id": "q1", "text": "What could we improve?", "family": "none"}]
BASELINE_TOPICS = ["billing", "noise", "toilets", "logging in"]


def make_topic_responses(topics, wave, part=slice(None)):
    return [
        {"response_id": f"{topic}/{wave}/{index}", "question_id": "q1", "text": text, "wave": wave}
        for topic in topics
        for index, text in enumerate(TEXTS_BY_TOPIC[topic][part])
    ]


def fetch_theme_members(connection):
    """Return the response ids of each theme."""
    members = {}
    for row in build_marts(connection, "fct_response_themes")[0]:
        members.setdefault(row["theme"], set()).add(row["response_id"])
    return members


@pytest.fixture(scope="module")
def runner():
    return benchmark.TrialRunner()


@pytest.fixture
def first_run(runner):
    with runner.open_warehouse() as connection:
        runner.load_and_embed(
            connection,
            questions=OPEN_QUESTIONS,
            responses=make_topic_responses(BASELINE_TOPICS, "May"),
        )
        yield connection


@pytest.fixture(scope="module")
def second_wave(runner):
    """Load a second wave that adds the topic "parking", then erase its batch."""
    wave = SimpleNamespace()
    with runner.open_warehouse() as connection:
        responses = make_topic_responses(BASELINE_TOPICS, "May")
        runner.load_and_embed(connection, questions=OPEN_QUESTIONS, responses=responses)
        wave.members_before = fetch_theme_members(connection)
        responses = make_topic_responses([*BASELINE_TOPICS, "parking"], "June")
        runner.load_and_embed(connection, responses=responses)
        wave.members_after = fetch_theme_members(connection)
        (wave.new_theme,) = wave.members_after.keys() - wave.members_before.keys()
        wave.themes, wave.changes, wave.ratings = build_marts(
            connection, "dim_themes", "fct_theme_changes", "fct_ratings"
        )
        erase_batch(connection, 2)
        wave.members_after_erasure = fetch_theme_members(connection)
    return wave


def test_discovery_finds_a_plausible_number_of_themes(second_wave):
    assert 4 <= len(second_wave.members_before) <= 25


def test_a_new_wave_does_not_reassign_earlier_responses(second_wave):
    for theme, expected in second_wave.members_before.items():
        members = second_wave.members_after[theme]
        assert {response_id for response_id in members if "May" in response_id} == expected


def test_a_new_topic_becomes_a_theme(second_wave):
    members = second_wave.members_after[second_wave.new_theme]
    assert "park" in second_wave.new_theme.lower()
    assert sum("parking" in response_id for response_id in members) >= 30


def test_only_the_new_theme_is_marked_as_emerging(second_wave):
    emerging = [
        (row["theme"], row["emerged_in_wave"]) for row in second_wave.themes if row["is_emerging"]
    ]
    assert emerging == [(second_wave.new_theme, "June")]


def test_the_new_theme_is_the_only_significant_change(second_wave):
    (change,) = (row for row in second_wave.changes if row["is_significant"])
    assert (change["theme"], change["cause_order"]) == (second_wave.new_theme, 1)
    assert change["score_contribution"] is None
    assert change["quote_response_id"].startswith("parking/June")


def test_a_question_without_a_scale_has_no_ratings(second_wave):
    assert second_wave.ratings == []


def test_erasing_a_batch_removes_the_theme_that_it_added(second_wave):
    assert second_wave.members_after_erasure == second_wave.members_before


def test_a_codebook_renames_merges_and_adds_themes(runner, first_run):
    before = fetch_theme_members(first_run)
    first, second, third = sorted(
        build_marts(first_run, "dim_themes")[0], key=lambda theme: theme["theme_order"]
    )[:3]
    injection = "'); drop table x; -- {{ 1 / 0 }}"
    codebook = [
        (injection, first),
        ("Merged", second),
        ("merged", third),
        ("Other", {"keywords": ""}),
    ]
    runner.load_and_embed(
        first_run,
        themes=[{"theme": name, "keywords": theme["keywords"]} for name, theme in codebook],
    )
    after = fetch_theme_members(first_run)
    assert after[injection] == before[first["theme"]]
    assert after["Merged"] == before[second["theme"]] | before[third["theme"]]
    all_ids = {row["response_id"] for row in make_topic_responses(BASELINE_TOPICS, "May")}
    assert after["Other"] == all_ids - after[injection] - after["Merged"]


def test_a_partial_codebook_classifies_a_small_sample(runner):
    with runner.open_warehouse() as connection:
        responses = make_topic_responses(["billing", "noise", "toilets"], "May", slice(5))
        themes = [{"theme": "Lavatories"}, {"theme": "Money", "description": "bills and refunds"}]
        runner.load_and_embed(
            connection, questions=OPEN_QUESTIONS, responses=responses, themes=themes
        )
        members = fetch_theme_members(connection)
    for name, topic in [("Lavatories", "toilets"), ("Money", "billing")]:
        assert len(members[name] ^ {f"{topic}/May/{index}" for index in range(5)}) <= 1


def test_labels_override_correct_and_evaluate_the_classifier(runner, first_run):
    # The name suggests one topic, and the labels give it two.
    codebook = [{"theme": "Billing"}, {"theme": "Noise"}, {"theme": "Untaught"}]
    true_themes = {"billing": "Billing", "logging in": "Billing", "noise": "Noise", "toilets": ""}
    ids = random.Random(0).sample(
        [row["response_id"] for row in make_topic_responses(BASELINE_TOPICS, "May")], 70
    )
    labels = [
        {"response_id": response_id, "theme": true_themes[response_id.split("/")[0]]}
        for response_id in ids
    ]
    runner.load_and_embed(first_run, themes=codebook, theme_labels=labels)
    themes, shares, assignments = build_marts(
        first_run, "dim_themes", "rpt_themes", "fct_response_themes"
    )
    assert {(row["response_id"], row["theme"]) for row in assignments if row["is_labelled"]} == {
        (row["response_id"], row["theme"]) for row in labels if row["theme"]
    }
    billing, _, unlabelled = themes
    assert min(billing["precision"], billing["recall"]) > 0.85 and unlabelled["recall"] is None
    share = next(
        row for row in shares if (row["theme"], row["segment_name"]) == ("Billing", "everyone")
    )
    assert share["share_estimator"] == "ppi"
    assert 0.38 < share["share_ci_low"] < 0.5 < share["share_ci_high"] < 0.62


def test_theme_contributions_sum_to_the_change_in_the_mean(runner):
    responses = (
        make_topic_responses(BASELINE_TOPICS[:2], "May")
        + make_topic_responses(BASELINE_TOPICS[:2], "June", slice(15))
        + make_topic_responses(["parking"], "June")
    )
    for index, row in enumerate(responses):
        rating = 1 if "parking" in row["response_id"] else 3 + index % 2
        row |= {"reference_rating": rating if index % 3 else "", "weight": 1 + index % 4}
    questions = [OPEN_QUESTIONS[0] | {"family": "satisfaction"}]
    themes = [{"theme": "Parking", "keywords": "park, car, space"}, {"theme": "Other"}]
    with runner.open_warehouse() as connection:
        runner.load_and_embed(connection, questions=questions, responses=responses, themes=themes)
        changes, comparisons = build_marts(connection, "fct_theme_changes", "fct_comparisons")
    (total_change,) = (row["difference"] for row in comparisons if row["metric"] == "mean")
    other, parking = changes
    assert other["score_contribution"] + parking["score_contribution"] == pytest.approx(
        total_change
    )
    assert parking["score_change"] == pytest.approx(total_change)
    assert parking["is_significant"] and parking["score_contribution"] < 0.6 * total_change < 0


def test_erasure_deletes_keywords_names_samples_and_word_vectors(runner):
    texts = [
        "The Zorblax broke",
        "My Zorblax leaks",
        "A Zorblax again",
        "The Zorblax",
        "no Zorblax",
    ]
    erased_responses = [
        {"response_id": f"z{index}", "respondent_id": "z", "question_id": "q1", "text": text}
        for index, text in enumerate(texts)
    ]
    with runner.open_warehouse() as connection:
        runner.load_and_embed(
            connection,
            questions=OPEN_QUESTIONS,
            responses=make_topic_responses(BASELINE_TOPICS, "May") + erased_responses,
        )
        before = fetch_theme_members(connection)
        (name,) = (theme for theme in before if "zorblax" in theme.lower())
        erase_respondent(connection, "s", "z")
        runner.embed_texts(connection)
        assert fetch_theme_members(connection).keys() == before.keys() - {name}
        keys = connection.execute(
            "select list(raw.content_key(text)) from unnest(?) as t(text)", [[*texts, "zorblax"]]
        ).fetchall()[0][0]
        for table in ("found_themes", "theme_samples", "theme_words", "embeddings"):
            columns = "* exclude (vector)" if table == "embeddings" else "*"
            stored = str(connection.sql(f"select {columns} from raw.{table}").fetchall()).lower()
            assert not any(str(value) in stored for value in [*keys, "zorblax"]), table
        erase_survey(connection, "s")
        for table in ("found_themes", "theme_samples", "theme_searches", "theme_words"):
            assert connection.sql(f"from raw.{table}").fetchall() == []


def test_themes_persist_when_the_embedding_model_changes(first_run):
    before = fetch_theme_members(first_run)
    embedders = first_run.sql("from raw.embedders").fetchall()
    prefixes = {"fast": {"query": "passage: ", "document": "passage: "}}
    benchmark.TrialRunner(prefixes=prefixes).embed_texts(first_run)
    assert first_run.sql("from raw.embedders").fetchall() != embedders
    after = fetch_theme_members(first_run)
    assert after.keys() == before.keys()
    changed_count = sum(len(after[name] ^ before[name]) for name in before)
    assert changed_count < 0.1 * sum(map(len, before.values()))


@requires_shared_data
@pytest.mark.parametrize(
    ("name", "min_scores"), [("nhs", (0.40, 0.66)), ("stressors", (0.60, 0.75))]
)
def test_themes_agree_with_human_annotators(runner, name, min_scores):
    f1_from_names, f1_from_labels = benchmark.compute_micro_f1(runner, SHARED_DIR / "themes" / name)
    assert f1_from_names >= min_scores[0]
    assert f1_from_labels >= min_scores[1]


@requires_shared_data
def test_each_planted_topic_is_identified_as_the_cause(runner):
    directory = SHARED_DIR / "themes" / "nhs"
    trials = [
        benchmark.run_planted_trial(runner, directory, topic, index)
        for index, topic in enumerate(TEXTS_BY_TOPIC)
    ]
    assert [trial for trial in trials if not trial["right"]] == []


@requires_shared_data
def test_shuffled_waves_have_no_significant_cause(runner):
    directory = SHARED_DIR / "themes" / "nhs"
    assert not any(benchmark.has_false_cause(runner, directory, seed) for seed in range(3))
