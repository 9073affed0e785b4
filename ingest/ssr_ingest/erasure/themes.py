"""Remove from the discovered themes whatever depends on erased responses, and nothing else."""

from ssr_ingest.storage.database import (
    Connection,
    Record,
    fetch_records,
    fetch_scalar,
    get_last_batch_id,
)
from ssr_ingest.theme_discovery.theme_store import sample_responses

THEME_TABLES = ("found_themes", "theme_samples", "theme_searches")
# A theme sample that retains less than this share of its texts is drawn again.
MIN_RETAINED_SHARE = 0.75

REMAINING_TEXTS_SQL = """
    select list(text order by sort_order) as texts, list(text_key order by sort_order) as text_keys
    from (
        select unnest($3::bigint[]) as text_key, generate_subscripts($3::bigint[], 1) as sort_order
    )
    join (
        select distinct text_key, text from raw.responses where survey_id = $1 and question_id = $2
    ) using (text_key)
"""


def erase_from_themes(connection: Connection) -> None:
    """Update the theme tables after the rows in the temporary table `erased` have been deleted."""
    connection.execute(
        """
        create or replace temp table erased_words as
        from raw.theme_words where survey_id in (select survey_id from erased);
        delete from raw.theme_words where survey_id in (select survey_id from erased);
        delete from raw.embeddings
        where text_key in (
            select raw.content_key(text) from erased_words
            except select raw.content_key(text) from raw.theme_words
            except select text_key from raw.responses
        );
        update raw.provider_calls
        set call_key = '', request = null, reply_text = null, raw_reply = null,
            status = if(status = 'pending', 'failed', status)
        where purpose = 'naming';
        """
    )
    affected_samples_query = (
        "from raw.theme_samples semi join erased using (survey_id, question_id)"
    )
    for sample in fetch_records(connection, affected_samples_query):
        _repair_sample(connection, sample)
    # Delete the search state of a question that has no themes left, so that it is searched again.
    connection.execute(
        """
        delete from raw.theme_samples
        where text_keys = []
            or not (is_for_codebook or sample_id in (select sample_id from raw.found_themes));
        delete from raw.theme_searches
        where (survey_id, question_id) in (select (survey_id, question_id) from erased)
            and (survey_id, question_id)
                not in (select (survey_id, question_id) from raw.found_themes)
        """
    )


def clamp_theme_batch_ids(connection: Connection) -> None:
    """Limit batch_id to the last batch's: an erased last batch's id is reused, and must be new."""
    for table in THEME_TABLES:
        connection.execute(
            f"update raw.{table} set batch_id = least(batch_id, ?)", [get_last_batch_id(connection)]
        )


def _repair_sample(connection: Connection, sample: Record) -> None:
    """Remove erased texts from a row of raw.theme_samples, and from its themes."""
    question_key = sample["survey_id"], sample["question_id"]
    (remaining,) = fetch_records(
        connection, REMAINING_TEXTS_SQL, [*question_key, sample["text_keys"]]
    )
    texts, text_keys = remaining["texts"] or [], remaining["text_keys"] or []
    if text_keys == sample["text_keys"]:
        return
    # Resampling from later batches preserves the themes when old batches are erased one by one.
    if len(text_keys) < len(sample["text_keys"]) * MIN_RETAINED_SHARE:
        responses = sample_responses(connection, *question_key, since_batch_id=0)
        texts = [response["text"] for response in responses]
        text_keys = [response["text_key"] for response in responses]
    connection.execute(
        "update raw.theme_samples set text_keys = ? where sample_id = ?",
        [text_keys, sample["sample_id"]],
    )
    connection.execute(
        "update raw.found_themes set example_keys = list_sort(list_intersect(example_keys, ?)) "
        "where sample_id = ?",
        [text_keys, sample["sample_id"]],
    )
    _repair_themes(connection, sample["sample_id"], texts)


def _repair_themes(connection: Connection, sample_id: int, remaining_texts: list[str]) -> None:
    """Drop the keywords and replace the names that are not frequent in `remaining_texts`.

    A theme that has no keyword left is deleted.
    """
    from ssr_ingest.theme_discovery.names import (
        generate_topic_name,
        has_only_frequent_terms,
        make_unique_name,
    )
    from ssr_ingest.theme_discovery.sample import Corpus

    corpus = Corpus(remaining_texts)
    is_theme = "sample_id = $1 and theme = $2"
    themes = fetch_records(connection, "from raw.found_themes where sample_id = ?", [sample_id])
    for theme in themes:
        name = theme["theme"]
        keywords = [
            keyword for keyword in theme["keywords"] if has_only_frequent_terms(corpus, keyword)
        ]
        if not keywords:
            connection.execute(f"delete from raw.found_themes where {is_theme}", [sample_id, name])
            continue
        if not has_only_frequent_terms(corpus, name):
            used_names = fetch_scalar(
                connection,
                "select list(theme) from raw.found_themes where survey_id = ? and question_id = ?",
                [theme["survey_id"], theme["question_id"]],
            )
            name = make_unique_name(generate_topic_name(corpus, keywords), keywords, used_names)
        connection.execute(
            f"update raw.found_themes set theme = $3, keywords = $4 where {is_theme}",
            [sample_id, theme["theme"], name, keywords],
        )
