"""Rate texts in an in-memory database, with the same dbt models as `ssr run`."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ssr_ingest.anchors.interpolation import build_interpolated_anchors
from ssr_ingest.anchors.resolution import UNSCORED_FAMILY
from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.settings import Settings, load_settings
from ssr_ingest.embeddings.factory import EmbeddingModels
from ssr_ingest.embeddings.job import embed_missing_texts
from ssr_ingest.embeddings.raters import RaterAssignment, assign_raters, register_raters
from ssr_ingest.embeddings.registry import create_embedders, register_embedders
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.table import clean_cell
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import (
    FORMAT_VERSION,
    Connection,
    Record,
    fetch_records,
    open_warehouse,
)
from ssr_ingest.storage.versions import rows_to_columns, write_row_versions
from ssr_warehouse.dbt_runner.inline import InlineProject
from ssr_warehouse.pipeline.publish import read_manifest

# The columns that `write_row_versions` adds to a row.
STORAGE_COLUMNS = ("survey_id", "row_key", "batch_id", "replaced_in")
RESPONSE_DEFAULTS = {"respondent_id": None, "source": "human", "weight": 1.0, "attributes": "{}"}


def rate_texts(
    paths: WarehousePaths,
    texts: Sequence[str],
    question: Record,
    rater_id: str,
    local_model: str | None,
) -> list[Record]:
    """Return one rating record per text, in order, without storing `texts`."""
    if question["family"] == UNSCORED_FAMILY:
        raise SsrError(
            f"The family {UNSCORED_FAMILY} has no score. Use `ssr run` to assign themes instead."
        )
    if not texts:
        return []
    settings = load_settings(paths.settings_path, local_model=local_model)
    settings = settings.with_default_local_model(read_manifest(paths).get("local_model"))
    assignment = _find_assignment(settings, rater_id)
    tables = {
        "questions": [question],
        "anchors": build_interpolated_anchors([question]),
        "responses": _build_response_rows(
            [{"question_id": question["question_id"], "text": text} for text in texts]
        ),
    }
    embedders = create_embedders([assignment], settings)
    rows = _compute_ratings(paths, settings, embedders, assignment, tables)
    for row in rows:
        row["probabilities"] = dict(enumerate(row["probabilities"] or [], row.pop("scale_min")))
    return rows


def predict_expected_ratings(
    paths: WarehousePaths,
    settings: Settings,
    embedders: dict[str, EmbeddingModels],
    questions: list[Record],
    anchors: list[Record],
    responses: list[Record],
) -> list[float | None]:
    """Return the default rater's expected rating for each of `responses`, which need no vectors."""
    tables = {
        "questions": _drop_storage_columns(questions),
        "anchors": _drop_storage_columns(anchors),
        "responses": _build_response_rows(responses),
    }
    assignment = _find_assignment(settings, "default")
    rows = _compute_ratings(paths, settings, {"local": embedders["local"]}, assignment, tables)
    return [row["expected_rating"] for row in rows]


def _find_assignment(settings: Settings, rater_id: str) -> RaterAssignment:
    assignments = assign_raters(settings, [], [])
    for assignment in assignments:
        if assignment.rater.rater_id == rater_id:
            return assignment
    choices = ", ".join(assignment.rater.rater_id for assignment in assignments)
    raise SsrError(f"The rater {rater_id!r} is unknown. Choose from {choices}.")


def _drop_storage_columns(rows: list[Record]) -> list[Record]:
    return [
        {name: value for name, value in row.items() if name not in STORAGE_COLUMNS} for row in rows
    ]


def _build_response_rows(responses: list[Record]) -> list[Record]:
    """Return a row of raw.responses for each `question_id` and `text`, with its index as the id."""
    return [
        {
            **RESPONSE_DEFAULTS,
            "question_id": response["question_id"],
            "text": clean_cell(response["text"]),
            "response_id": str(index),
            "source_row": index,
        }
        for index, response in enumerate(responses)
    ]


def _compute_ratings(
    paths: WarehousePaths,
    settings: Settings,
    embedders: dict[str, EmbeddingModels],
    assignment: RaterAssignment,
    tables: dict[str, list[Record]],
) -> list[Record]:
    """Load `tables` into an in-memory warehouse, and return the rating of each response."""
    cache_path = paths.cache_directory / f"anchor_vectors_{FORMAT_VERSION}.parquet"
    rater = assignment.rater
    with open_warehouse(None) as connection, ThreadPoolExecutor(1) as executor:
        # Compiling a cross-encoder takes as long as all other set-up, so it runs concurrently.
        model_futures = [
            executor.submit(models.cross_encoder.load_model)
            for models in embedders.values()
            if rater.level_temperature and models.cross_encoder
        ]
        for table, rows in tables.items():
            columns = rows_to_columns([{"source_row": 0} | row for row in rows])
            write_row_versions(connection, table, columns, survey_id="inline", batch_id=1)
        if cache_path.exists():
            connection.execute("insert into raw.embeddings from read_parquet(?)", [str(cache_path)])
        register_raters(connection, [assignment])
        connection.execute("update raw.raters set labelled_only = false")
        register_embedders(connection, embedders)
        project = InlineProject(connection)
        embedding_requests = project.ref("int_embeddings_requested")
        for future in model_futures:
            future.result()
        session = ProviderSession(connection, settings)
        if embed_missing_texts(
            session, embedding_requests, [assignment], embedders, min_progress_total=200
        ):
            _save_anchor_vectors(connection, cache_path)
        session.raise_if_model_disabled()
        return fetch_records(
            connection,
            f"""
            select rater_id, status, rating, expected_rating, confidence, scale_min, probabilities
            from {project.ref("int_ssr_ratings_computed")}
            where rater_id = ? order by response_id::bigint
            """,
            [rater.rater_id],
        )


def _save_anchor_vectors(connection: Connection, cache_path: Path) -> None:
    """Atomically write all vectors except those of responses to `cache_path`."""
    cache_path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = cache_path.with_suffix(f".{os.getpid()}")
    vectors = connection.sql("from raw.embeddings anti join raw.responses using (text_key)")
    vectors.write_parquet(str(temporary_path))
    temporary_path.replace(cache_path)
