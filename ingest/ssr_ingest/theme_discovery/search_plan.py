"""Decide which questions to search for topics in this run, before anything is embedded."""

from dataclasses import dataclass
from typing import Any

from ssr_ingest.storage.database import Connection, fetch_records, insert_rows, open_revision
from ssr_ingest.theme_discovery.theme_store import (
    MAX_THEME_SAMPLE_SIZE,
    fetch_current_codebook,
    sample_responses,
)

MIN_DISCOVERY_RESPONSE_COUNT, MIN_NEW_RESPONSE_COUNT = 100, 30
# With this many times the answers, smaller topics can be told apart, and a fit is worth redoing.
REFIT_GROWTH_FACTOR = 5

QUESTION_SEARCH_STATE_SQL = """
    select
        survey_id, question_id, count(*) as answer_count,
        coalesce(any_value(searches.batch_id), 0) as since,
        coalesce(any_value(surveyed_count), 0) as surveyed_count,
        count(*) filter (first_batch_id > coalesce(searches.batch_id, 0)) as new_count,
        any_value(sample_size) as sample_size,
        any_value(samples.batch_id) as sampled_in,
        (survey_id, question_id) in (select (survey_id, question_id) from raw.theme_labels)
            as is_labelled,
        survey_id in (select survey_id from raw.codebooks) as has_codebooks
    from raw.responses
    left join raw.theme_searches as searches using (survey_id, question_id)
    left join (
        select survey_id, question_id, batch_id, len(text_keys) as sample_size
        from raw.theme_samples where is_for_codebook
    ) as samples using (survey_id, question_id)
    where replaced_in is null and text_key <> raw.content_key('')
    group by survey_id, question_id
    order by survey_id, question_id
"""


@dataclass(frozen=True)
class ThemeSearch:
    survey_id: str
    question_id: str
    responses: list[dict[str, Any]]
    # The question's answer count at its latest full search, including this one.
    surveyed_count: int
    # Whether to search for all topics, to search for emerging ones, and to refit the codebook.
    is_full_search: bool
    is_emergence_search: bool
    is_for_codebook: bool
    words: list[str]


def plan_searches(connection: Connection) -> list[ThemeSearch]:
    """Puts the words that the searches will need among the texts to embed."""
    searches = [
        search
        for row in fetch_records(connection, QUESTION_SEARCH_STATE_SQL)
        if (search := _plan_search(connection, row))
    ]
    stored = {*connection.execute("from raw.theme_words").fetchall()}
    if (
        missing := {(search.survey_id, word) for search in searches for word in search.words}
        - stored
    ):
        with open_revision(connection):
            rows = [{"survey_id": survey_id, "text": word} for survey_id, word in sorted(missing)]
            insert_rows(connection, "raw.theme_words", rows)
    return searches


def _plan_search(connection: Connection, row: dict[str, Any]) -> ThemeSearch | None:
    question = row["survey_id"], row["question_id"]
    count, surveyed = row["answer_count"], row["surveyed_count"]
    codebook = fetch_current_codebook(connection, *question) if row["has_codebooks"] else {}
    is_enough = count >= MIN_DISCOVERY_RESPONSE_COUNT
    is_full_search = is_enough and not codebook and _exceeds_growth_threshold(count, surveyed)
    is_emergence_search = is_enough and row["new_count"] >= MIN_NEW_RESPONSE_COUNT
    is_for_codebook = bool(codebook or row["is_labelled"]) and (
        (row["sampled_in"] or 0) < codebook.get("batch_id", 0)
        or _exceeds_growth_threshold(count, row["sample_size"] or 0)
    )
    if not (is_full_search or is_emergence_search or is_for_codebook):
        return None
    answers = sample_responses(connection, *question, row["since"])
    words = _extract_frequent_words(answers) if is_full_search else []
    return ThemeSearch(
        *question,
        answers,
        count if is_full_search else surveyed,
        is_full_search,
        is_emergence_search,
        is_for_codebook,
        words,
    )


def _exceeds_growth_threshold(count: int, before: int) -> bool:
    if before < MIN_DISCOVERY_RESPONSE_COUNT:
        return count > before
    return before < MAX_THEME_SAMPLE_SIZE and count >= REFIT_GROWTH_FACTOR * before


def _extract_frequent_words(answers: list[dict[str, Any]]) -> list[str]:
    from ssr_ingest.theme_discovery.sample import Corpus
    from ssr_ingest.theme_discovery.topics import get_frequent_words

    return get_frequent_words(Corpus([answer["text"] for answer in answers]))
