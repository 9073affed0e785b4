"""Search the planned questions for topics, and store the results."""

from typing import Any

import numpy as np

from ssr_ingest.config.project import read_seed
from ssr_ingest.storage.database import (
    Connection,
    fetch_scalar,
    get_last_batch_id,
    insert_rows,
    open_revision,
)
from ssr_ingest.storage.vectors import join_vectors
from ssr_ingest.theme_discovery.emergence import find_emerging_topics
from ssr_ingest.theme_discovery.names import generate_topic_name, make_unique_name
from ssr_ingest.theme_discovery.sample import EmbeddedCorpus, FloatArray, arrow_to_matrix
from ssr_ingest.theme_discovery.search_plan import MIN_NEW_RESPONSE_COUNT, ThemeSearch
from ssr_ingest.theme_discovery.terms import BoolArray
from ssr_ingest.theme_discovery.theme_store import fetch_current_themes
from ssr_ingest.theme_discovery.topics import Topic, find_topics

# Emerging themes are added beyond the first number, up to the second.
TARGET_THEME_COUNT, MAX_DISCOVERED_THEME_COUNT = 25, 60
# Small batches are pooled until they hold this many answers.
RECENT_RESPONSE_COUNT = 400
SEARCH_CHUNK_SIZE = 20

RESPONSE_VECTORS_SQL = """
    select embeddings.rowid as vector_row, text_key, vector
    from raw.embeddings
    join raw.embedders on embedder = 'local' and mode = 'auto'
        and embeddings.space_id = embedders.space_id and role = response_role
"""


def run_searches(connection: Connection, searches: list[ThemeSearch]) -> list[str]:
    """Run and record `searches`, and return a message for each question that got new themes."""
    background_texts, notes = read_seed("general_remarks"), []
    for start in range(0, len(searches), SEARCH_CHUNK_SIZE):
        group = searches[start : start + SEARCH_CHUNK_SIZE]
        texts = {row["text"] for search in group for row in (*search.responses, *background_texts)}
        vectors = _fetch_vectors(
            connection, texts | {word for search in group for word in search.words}
        )
        by_kind = {
            kind: np.array(
                [vectors[row["text"]] for row in background_texts if row["kind"] == kind]
            )
            for kind in {row["kind"] for row in background_texts}
        }
        for search in group:
            sample_texts = [answer["text"] for answer in search.responses]
            sample = EmbeddedCorpus(
                sample_texts, np.array([vectors[text] for text in sample_texts]), by_kind
            )
            themes = fetch_current_themes(connection, search.survey_id, search.question_id)
            words = np.array([vectors[word] for word in search.words])
            new_topics = _discover_themes(search, sample, words, themes)
            _record_search(connection, search, new_topics)
            if new_topics:
                names = "; ".join([*new_topics][:5]) + "; …" * (len(new_topics) > 5)
                question_path = f"{search.survey_id}/{search.question_id}"
                notes.append(f"New themes for {question_path} ({len(new_topics)}): {names}")
    return notes


def _fetch_vectors(connection: Connection, texts: set[str]) -> dict[str, FloatArray]:
    import pyarrow as pa

    requested = connection.from_arrow(pa.table({"text": list(texts)}))
    keyed = requested.select("text, raw.content_key(text) as text_key")
    table = join_vectors(keyed, connection.sql(RESPONSE_VECTORS_SQL), "text_key").to_arrow_table()
    return dict(zip(table["text"].to_pylist(), arrow_to_matrix(table["vector"]), strict=True))


def _discover_themes(
    search: ThemeSearch,
    sample: EmbeddedCorpus,
    word_vectors: FloatArray,
    themes: list[dict[str, Any]],
) -> dict[str, Topic]:
    existing_keywords = [word for theme in themes for word in theme["keywords"] or [theme["theme"]]]
    remaining_count = MAX_DISCOVERED_THEME_COUNT - sum("sample_id" in theme for theme in themes)
    topics = []
    # Emerging topics go first, since comparing periods identifies their keywords best.
    if search.is_emergence_search:
        topics = find_emerging_topics(
            sample, _build_period_masks(search.responses), existing_keywords
        )[:remaining_count]
    if (
        search.is_full_search
        and (remaining_count := TARGET_THEME_COUNT - len(themes) - len(topics)) > 0
    ):
        existing_keywords += [word for topic in topics for word in topic.keywords]
        topics = find_topics(sample, word_vectors, remaining_count, existing_keywords) + topics
    new_topics: dict[str, Topic] = {}
    for topic in topics:
        keywords, names = topic.keywords, [*(theme["theme"] for theme in themes), *new_topics]
        new_topics[make_unique_name(generate_topic_name(sample, keywords), keywords, names)] = topic
    return new_topics


def _build_period_masks(answers: list[dict[str, Any]]) -> list[BoolArray]:
    """Each wave that has new answers, the new answers together, and the latest batches."""
    periods, is_new, batches = (
        np.array([answer[name] for answer in answers])
        for name in ("period", "is_new", "first_batch_id")
    )
    latest = batches >= np.sort(batches)[-min(RECENT_RESPONSE_COUNT, len(batches) // 2)]
    masks = [*(periods == period for period in sorted({*periods[is_new]})), is_new, latest]
    return list(
        {mask.tobytes(): mask for mask in masks if mask.sum() >= MIN_NEW_RESPONSE_COUNT}.values()
    )


def _record_search(
    connection: Connection, search: ThemeSearch, new_topics: dict[str, Topic]
) -> None:
    question = [search.survey_id, search.question_id]
    question_filter = "survey_id = ? and question_id = ?"
    with open_revision(connection):
        metadata: dict[str, Any] = dict(zip(("survey_id", "question_id"), question, strict=True))
        metadata["batch_id"] = get_last_batch_id(connection)
        sample_id = fetch_scalar(
            connection, "select coalesce(max(sample_id), 0) + 1 from raw.theme_samples"
        )
        if search.is_full_search or search.is_emergence_search:
            connection.execute(f"delete from raw.theme_searches where {question_filter}", question)
            row = metadata | {"surveyed_count": search.surveyed_count}
            insert_rows(connection, "raw.theme_searches", [row])
        if search.is_for_codebook:
            connection.execute(
                f"delete from raw.theme_samples where {question_filter} and is_for_codebook",
                question,
            )
        keys = [answer["text_key"] for answer in search.responses]
        sample_row = metadata | {"text_keys": keys}
        samples = [sample_row | {"sample_id": sample_id, "is_for_codebook": False}] * bool(
            new_topics
        )
        if search.is_for_codebook:
            samples.append(sample_row | {"sample_id": sample_id + 1, "is_for_codebook": True})
        insert_rows(connection, "raw.theme_samples", samples)
        themes = [
            {"theme": name, "keywords": topic.keywords, "sample_id": sample_id}
            | {"example_keys": [keys[index] for index in topic.example_indices]}
            for name, topic in new_topics.items()
        ]
        insert_rows(connection, "raw.found_themes", [metadata | theme for theme in themes])
