"""Store the settings that determine a survey's scores: its primary rater and its wave order."""

from collections.abc import Iterator

from ssr_ingest.embeddings.raters import read_seed_raters
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import Connection, fetch_scalar, get_last_batch_id, open_revision
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition_store import fetch_definition, store_definition
from ssr_ingest.surveys.flags import LoadOptions

SURVEY_RATERS_SQL = """
    select list(rater_id order by rater_id) from (
        select rater_id from raw.raters
        where not labelled_only and coalesce(list_contains(survey_ids, $1), true)
        union select rater_id from raw.llm_ratings where survey_id = $1
        union select rater_id from raw.recorded_ratings where survey_id = $1
        union select rater_id from raw.recorded_similarities where survey_id = $1
    )
"""
PRIMARY_RATERS_SQL = """
    select survey_id, coalesce(mapping ->> 'primary_rater', primary_rater) as primary_rater_id
    from raw.warehouse, (select distinct survey_id from raw.batches)
    left join (from raw.mappings where replaced_in is null) using (survey_id)
    where primary_rater_id is not null order by survey_id
"""


def store_score_settings(connection: Connection, survey_id: str, options: LoadOptions) -> None:
    """Store --primary-rater and --waves in the survey's definition.

    Call this after the run's raters are stored, since one of them may be the primary rater.
    """
    if not options.primary_rater and not options.waves:
        return
    writer = BatchWriter(connection, survey_id, get_last_batch_id(connection))
    stored = fetch_definition(writer)
    updated = stored.model_copy(deep=True)
    if options.primary_rater:
        if message := _describe_unknown_rater(connection, survey_id, options.primary_rater):
            raise SsrError(message)
        updated.primary_rater = options.primary_rater
    if options.waves:
        updated.waves = [name.strip() for name in options.waves.split("|")]
    if updated != stored:
        with open_revision(connection):
            store_definition(writer, updated)


def store_default_rater(connection: Connection, rater_id: str | None) -> None:
    """Store the primary rater for the surveys whose definition names none."""
    if rater_id != fetch_scalar(connection, "select primary_rater from raw.warehouse"):
        with open_revision(connection):
            connection.execute("update raw.warehouse set primary_rater = ?", [rater_id])


def describe_missing_raters(connection: Connection) -> Iterator[str]:
    """Yield a warning for each survey whose primary rater does not rate it."""
    for survey_id, rater_id in connection.execute(PRIMARY_RATERS_SQL).fetchall():
        if message := _describe_unknown_rater(connection, survey_id, rater_id):
            yield f"{message} Until then it has no scores from text."


def _describe_unknown_rater(connection: Connection, survey_id: str, rater_id: str) -> str | None:
    """Return an error message if `rater_id` does not rate the survey, or None if it does."""
    built_in_ids = [*(rater.rater_id for rater in read_seed_raters()), "calibrated"]
    if rater_id in built_in_ids:
        return None
    stored_ids = fetch_scalar(connection, SURVEY_RATERS_SQL, [survey_id]) or []
    if rater_id in stored_ids:
        return None
    return (
        f"The primary rater {rater_id!r} does not rate the survey {survey_id!r}. Give it one of "
        f"these with --primary-rater: {', '.join([*built_in_ids, *stored_ids])}."
    )
