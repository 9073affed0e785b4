"""Load batches while an erasure is pending, when no text may be sent to a provider."""

from dataclasses import replace

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.settings import load_settings
from ssr_ingest.storage.database import fetch_records, open_warehouse, sync_rows
from ssr_warehouse.pipeline.ingest import RunOutcome, RunRequest, ingest_batches


def ingest_without_providers(paths: WarehousePaths, request: RunRequest) -> RunOutcome:
    """Ingest `request` with only the local raters. The other raters stay registered."""
    settings = load_settings(paths.settings_path, **request.overrides)
    local_settings: dict[str, object] = {
        "raters": [rater for rater in settings.raters if rater.embedder.startswith("local")],
        "embedders": [],
        "llm_raters": [],
    }
    local_request = replace(
        request, embedders=(), llm_raters=(), overrides=request.overrides | local_settings
    )
    with open_warehouse(paths.database_path) as connection:
        registered_raters = fetch_records(connection, "from raw.raters")
        try:
            return ingest_batches(connection, paths, local_request)
        finally:
            sync_rows(connection, "raw.raters", registered_raters)
