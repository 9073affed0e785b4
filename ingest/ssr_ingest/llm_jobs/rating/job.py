"""Rate the responses that an LLM rater has not yet rated, and store the ratings."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ssr_ingest.anchors.scale_description import get_end_labels
from ssr_ingest.batches.questions import Scale
from ssr_ingest.config.settings import LlmRaterConfig
from ssr_ingest.llm_jobs.rating import prompts
from ssr_ingest.llm_jobs.replies import ParsedRating, parse_rating_reply
from ssr_ingest.providers.base import ChatPrompt, ChatProvider
from ssr_ingest.providers.calls import UNFINISHED_STATUSES, ProviderCall
from ssr_ingest.providers.completions import fetch_replies
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import (
    Connection,
    fetch_records,
    fetch_scalar,
    insert_rows,
    open_revision,
)

DEFAULT_TEMPERATURE = 0
# The number of responses held in memory at once.
RESPONSES_PER_CHUNK = 20_000
# The reply cache decides whether the last two are sent again, as the output limit may have changed.
RETRYABLE_STATUSES = [*UNFINISHED_STATUSES, "cut_off", "rejected"]

CREATE_UNRATED_SQL = """
    create or replace temp table unrated as
    with current_responses as (
        select
            survey_id, question_id, response_id, responses.text, text_key, scale_min, scale_max,
            xor(xor(text_key, questions.row_key), $settings_key) as input_key
        from raw.responses join raw.questions using (survey_id, question_id)
        where responses.replaced_in is null and questions.replaced_in is null
            and resolved_by <> 'unscored'
            and ($surveys is null or list_contains($surveys, survey_id))
    )
    select current_responses.*, stored.status as stored_status, stored.call_key as stored_key
    from current_responses
    left join (from raw.llm_ratings where rater_id = $rater_id) as stored
        using (survey_id, question_id, response_id, input_key)
    where stored.status is null or list_contains($retryable_statuses, stored.status)
    order by survey_id, question_id, response_id
"""


def rate_responses(
    session: ProviderSession,
    provider: ChatProvider,
    rater: LlmRaterConfig,
    surveys: list[str] | None,
) -> None:
    """Rate the responses in `surveys` that have no final rating from `rater`.

    None means every survey. Each repeat is stored in `raw.llm_ratings` as a separate rater.
    """
    connection, config = session.connection, provider.model_config
    temperature = provider.resolve_temperature(rater.temperature, DEFAULT_TEMPERATURE)
    questions = {
        (row["survey_id"], row["question_id"]): row
        for row in fetch_records(connection, "from raw.questions where replaced_in is null")
    }
    # A change to any of these makes the rater's stored ratings stale.
    rater_settings = [
        config.endpoint_key,
        config.max_tokens,
        prompts.SYSTEM_TEMPLATE,
        temperature,
        rater.labels,
        rater.with_question,
    ]
    settings_key = fetch_scalar(connection, "select raw.content_key(?)", [repr(rater_settings)])

    def build_rating_call(response: dict[str, Any], repeat: int) -> ProviderCall:
        question = questions[response["survey_id"], response["question_id"]]
        prompt = ChatPrompt(
            system=prompts.build_system_message(question, rater),
            user=prompts.build_user_message(question, rater, response["text"]),
            reply_tokens=prompts.MAX_REPLY_TOKENS,
            temperature=temperature,
            schema=prompts.build_rating_schema(question),
            variant=str(repeat),
            text_key=response["text_key"],
        )
        return provider.build_call(prompt, "rating")

    for repeat in range(1, rater.repeats + 1):
        rater_id = rater.effective_id if repeat == 1 else f"{rater.effective_id}#{repeat}"
        rater_columns = {
            "rater_id": rater_id,
            "settings_key": settings_key,
            "model": config.model,
            "prompt_variant": f"{rater.labels}_labels",
            "with_question": rater.with_question,
            "temperature": temperature,
            "run": None if repeat == 1 else f"repeat_{repeat}",
        }
        for responses in _iter_unrated_chunks(connection, rater_id, settings_key, surveys):
            # A row keeps this status only if it has no text to rate.
            rows = [row | rater_columns | asdict(ParsedRating("empty_text")) for row in responses]
            rows_with_text = [row for row in rows if row["text"]]
            calls = [build_rating_call(row, repeat) for row in rows_with_text]
            replies = fetch_replies(
                session, provider, calls, default_temperature=DEFAULT_TEMPERATURE
            )
            for row, call, reply in zip(rows_with_text, calls, replies, strict=True):
                question = questions[row["survey_id"], row["question_id"]]
                labels = get_end_labels(question, generic=rater.labels == "generic")
                scale = Scale(row["scale_min"], row["scale_max"])
                parsed_rating = parse_rating_reply(reply, scale, labels)
                row.update(asdict(parsed_rating), call_key=reply.key or call.key)
            _replace_ratings(connection, [row for row in rows if _is_changed(row)])


def _iter_unrated_chunks(
    connection: Connection, rater_id: str, settings_key: int, surveys: list[str] | None
) -> Iterator[list[dict[str, Any]]]:
    """Yield the responses whose rating from `rater_id` is missing, stale or retryable."""
    parameters = {
        "rater_id": rater_id,
        "settings_key": settings_key,
        "surveys": surveys,
        "retryable_statuses": RETRYABLE_STATUSES,
    }
    connection.execute(CREATE_UNRATED_SQL, parameters)
    row_count = fetch_scalar(connection, "select count(*) from unrated")
    for offset in range(0, row_count, RESPONSES_PER_CHUNK):
        yield fetch_records(connection, f"from unrated limit {RESPONSES_PER_CHUNK} offset {offset}")


def _is_changed(row: dict[str, Any]) -> bool:
    return (row["status"], row.get("call_key")) != (row["stored_status"], row["stored_key"])


def _replace_ratings(connection: Connection, rows: list[dict[str, Any]]) -> None:
    """Insert `rows` into `raw.llm_ratings`, and delete the ratings that they supersede."""
    if not rows:
        return
    with open_revision(connection) as revision:
        insert_rows(connection, "raw.llm_ratings", [row | {"revision": revision} for row in rows])
        connection.execute(
            """
            delete from raw.llm_ratings as old using raw.llm_ratings as new
            where new.revision = $1 and old.revision < $1 and old.rater_id = new.rater_id
                and old.survey_id = new.survey_id and old.question_id = new.question_id
                and old.response_id = new.response_id
            """,
            [revision],
        )
