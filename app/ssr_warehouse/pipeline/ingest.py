"""The ingest step: load batches, then call the models that the raters need."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ssr_ingest.batches.discovery import InputBatch, find_batch
from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.settings import LlmRaterConfig, Settings, load_settings
from ssr_ingest.embeddings.factory import EmbeddingModels
from ssr_ingest.embeddings.raters import assign_raters, assign_study_raters, register_raters
from ssr_ingest.embeddings.registry import create_embedders
from ssr_ingest.errors import SsrError
from ssr_ingest.llm_jobs.rating.job import rate_responses
from ssr_ingest.loading.batches import LoadedBatch, load_batch
from ssr_ingest.loading.directions import validate_directions
from ssr_ingest.loading.inbox import list_inbox_entries, load_inbox
from ssr_ingest.providers.completions import create_chat_provider
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import (
    Connection,
    fetch_scalar,
    get_stored_local_model,
    open_transaction,
)
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.score_settings import (
    describe_missing_raters,
    store_default_rater,
    store_score_settings,
)
from ssr_warehouse.console import log_info
from ssr_warehouse.pipeline.cost_summary import report_provider_usage
from ssr_warehouse.pipeline.discover_themes import open_theme_discovery
from ssr_warehouse.pipeline.embed import embed_requested_texts
from ssr_warehouse.pipeline.rate_in_memory import predict_expected_ratings


@dataclass(frozen=True)
class RunRequest:
    """The arguments of `ssr run`. With no `paths`, the run loads the inbox."""

    paths: tuple[Path, ...] = ()
    survey: str | None = None
    load_options: LoadOptions = field(default_factory=LoadOptions)
    embedders: tuple[str, ...] = ()
    llm_raters: tuple[LlmRaterConfig, ...] = ()
    is_study: bool = False
    is_dry_run: bool = False
    overrides: dict[str, object] = field(default_factory=dict)


@dataclass
class RunOutcome:
    """The result of a run. `problems` describes incomplete work, and does not block publishing."""

    batches: list[dict[str, Any]] = field(default_factory=list)
    estimates: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    spent_usd: float = 0
    is_published: bool = False


def ingest_batches(
    connection: Connection, paths: WarehousePaths, request: RunRequest
) -> RunOutcome:
    """Load, rate and embed the batches of `request`. A dry run rolls back all its writes."""
    if not request.is_dry_run:
        return _load_and_embed_batches(connection, paths, request)
    with open_transaction(connection, commit=False):
        return _load_and_embed_batches(connection, paths, request)


def backfill_local_embeddings(connection: Connection, paths: WarehousePaths) -> None:
    """Compute the vectors that local raters lack, without loading a batch or calling a provider."""
    settings = load_settings(paths.settings_path, local_model=get_stored_local_model(connection))
    assignments = [
        assignment
        for assignment in assign_raters(settings, [], [])
        if assignment.rater.embedder.startswith("local")
    ]
    with open_theme_discovery(connection):
        session = ProviderSession(connection, settings)
        embed_requested_texts(session, assignments, create_embedders(assignments, settings))


def _load_and_embed_batches(
    connection: Connection, paths: WarehousePaths, request: RunRequest
) -> RunOutcome:
    settings = load_settings(paths.settings_path, **request.overrides)
    settings = settings.with_default_local_model(get_stored_local_model(connection))
    _validate_option_targets(request)
    if request.load_options and not request.paths:
        request = replace(request, paths=(_find_last_export(connection, request.survey),))
    batches = [find_batch(path, request.survey) for path in request.paths]
    inbox_entries = [] if batches else list_inbox_entries(paths.inbox_directory)
    inbox_entries = [entry for entry in inbox_entries if request.survey in (None, entry.survey_id)]
    survey_ids = _list_surveys_in_scope(
        connection, request, [source.survey_id for source in batches or inbox_entries]
    )
    if not survey_ids:
        raise SsrError(
            f"There is nothing to load. Name a batch, or put one in "
            f"{paths.inbox_directory / (request.survey or 'SURVEY')}/."
        )
    assignments = assign_raters(settings, request.embedders, survey_ids)
    # Each LLM rater with its scope. Raters from ssr.yml have None, which means every survey.
    llm_raters: list[tuple[LlmRaterConfig, list[str] | None]] = [
        *((rater, survey_ids) for rater in request.llm_raters),
        *((rater, None) for rater in settings.llm_raters),
    ]
    # Created first, so that an invalid model name fails before anything is loaded.
    providers = {rater.llm: create_chat_provider(rater.llm, settings) for rater, _ in llm_raters}
    embedders = create_embedders(assignments, settings)

    outcome = RunOutcome()

    def ingest_batch(batch: InputBatch) -> None:
        loaded_batch = _load_and_validate_batch(
            connection, paths, settings, embedders, request, batch
        )
        _report_load(outcome, request, batch, loaded_batch)

    for batch in batches:
        ingest_batch(batch)
    outcome.problems += load_inbox(connection, inbox_entries, ingest_batch)
    if not fetch_scalar(connection, "select count(*) from raw.batches") and outcome.problems:
        raise SsrError("\n".join(outcome.problems))

    session = ProviderSession(connection, settings, request.is_dry_run)
    for rater, scope in llm_raters:
        rate_responses(session, providers[rater.llm], rater, scope)
    if request.is_study:
        assignments += assign_study_raters(
            connection, [*request.embedders, *settings.embedders], survey_ids
        )
    register_raters(connection, assignments)
    store_default_rater(connection, settings.primary_rater)
    for survey_id in survey_ids:
        store_score_settings(connection, survey_id, request.load_options)
    if not request.is_dry_run:
        outcome.problems += describe_missing_raters(connection)
    with nullcontext() if request.is_dry_run else open_theme_discovery(connection):
        embed_requested_texts(session, assignments, embedders)
        # Release the models' memory before theme discovery, which runs when this block exits.
        embedders.clear()
    usage = report_provider_usage(session)
    return replace(outcome, **usage | {"problems": outcome.problems + usage["problems"]})


def _validate_option_targets(request: RunRequest) -> None:
    """Raise SsrError if an option needs a file or a survey that `request` does not name."""
    options = request.load_options
    if options.wave and not request.paths:
        raise SsrError("Name the file that --wave applies to.")
    if (options.primary_rater or options.waves) and not (request.paths or request.survey):
        raise SsrError("Name the survey with --survey. For all, put primary_rater in ssr.yml.")


def _find_last_export(connection: Connection, survey_id: str | None) -> Path:
    """Return the survey's last loaded export, which options such as --keep apply to by default."""
    query = """
        select arg_max(source_path, batch_id) from raw.batches
        where survey_id = ? and (layout_key is not null or modified_at is null)
    """
    path = fetch_scalar(connection, query, [survey_id])
    if not path or not Path(path).exists():
        raise SsrError("Name the file that flags such as --text apply to.")
    return Path(path)


def _list_surveys_in_scope(
    connection: Connection, request: RunRequest, input_survey_ids: list[str]
) -> list[str]:
    """Return the surveys that a rater named on the command line may send to a provider.

    If the command names batches, these are only the surveys of those batches.
    """
    survey_ids = set(input_survey_ids)
    if not request.paths:
        stored_ids = fetch_scalar(connection, "select list(distinct survey_id) from raw.batches")
        survey_ids |= {
            survey_id for survey_id in stored_ids or [] if request.survey in (None, survey_id)
        }
    return sorted(survey_ids)


def _load_and_validate_batch(
    connection: Connection,
    paths: WarehousePaths,
    settings: Settings,
    embedders: dict[str, EmbeddingModels],
    request: RunRequest,
    batch: InputBatch,
) -> LoadedBatch | None:
    """Load `batch` and validate its scale directions atomically. A dry run skips the validation."""
    with open_transaction(connection):
        loaded_batch = load_batch(connection, batch, request.load_options)
        if loaded_batch and (check := loaded_batch.direction_check) and not request.is_dry_run:
            predicted_ratings = predict_expected_ratings(
                paths, settings, embedders, check.questions, check.anchors, check.responses
            )
            validate_directions(connection, check, predicted_ratings)
    return loaded_batch


def _report_load(
    outcome: RunOutcome, request: RunRequest, batch: InputBatch, loaded_batch: LoadedBatch | None
) -> None:
    """Log the result of loading `batch`, and add it to `outcome.batches` for --json."""
    if loaded_batch is None:
        if request.paths:
            log_info(f"{batch.path} is already in {batch.survey_id}.")
        return
    outcome.batches.append(
        {
            "path": str(batch.path),
            "survey_id": batch.survey_id,
            "response_count": loaded_batch.response_count,
            "changed_count": loaded_batch.changed_count,
            "row_counts": loaded_batch.row_counts and vars(loaded_batch.row_counts),
            "notes": loaded_batch.notes,
        }
    )
    log_info(
        f"{'Would load' if request.is_dry_run else 'Loaded'} {batch.path} into "
        f"{batch.survey_id}: {loaded_batch.response_count:,} responses, "
        f"{loaded_batch.changed_count:,} new or corrected."
    )
    if loaded_batch.row_counts:
        log_info(f"  {loaded_batch.row_counts}")
    for note in loaded_batch.notes:
        log_info(f"  {note}")
