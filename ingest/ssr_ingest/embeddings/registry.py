"""Create the raters' embedders, and record their vector spaces in raw.embedders for dbt."""

from collections.abc import Mapping

from ssr_ingest.config.settings import Settings
from ssr_ingest.embeddings.embedder import VectorSpace
from ssr_ingest.embeddings.factory import EmbeddingModels, create_embedder
from ssr_ingest.embeddings.raters import RaterAssignment
from ssr_ingest.storage.database import Connection, fetch_records, sync_rows


def create_embedders(
    assignments: list[RaterAssignment], settings: Settings
) -> dict[str, EmbeddingModels]:
    """Return the models of each embedder in `assignments` by name, except `recorded:` ones."""
    names = dict.fromkeys(assignment.rater.embedder for assignment in assignments)
    return {
        name: create_embedder(name, settings) for name in names if not name.startswith("recorded:")
    }


def register_embedders(connection: Connection, embedders: Mapping[str, EmbeddingModels]) -> None:
    """Write one row of raw.embedders per embedder and mode, keeping other embedders' rows."""
    stored_rows = fetch_records(connection, "from raw.embedders")
    rows = [row for row in stored_rows if row["embedder"] not in embedders]
    for name, models in embedders.items():
        space = models.sentence_model.space
        rows += [_build_row(name, mode, space) for mode in ("auto", "symmetric", "asymmetric")]
        if models.cross_encoder:
            rows.append(_build_row(name, "reader", models.cross_encoder.space))
    sync_rows(connection, "raw.embedders", rows)


def _build_row(embedder: str, mode: str, space: VectorSpace) -> dict[str, str | None]:
    is_asymmetric = space.has_roles and (
        mode == "asymmetric" or (mode != "symmetric" and space.prefers_asymmetric)
    )
    return {
        "embedder": embedder,
        "mode": mode,
        "space_id": space.space_id,
        "model": space.model,
        "location": space.location,
        "revision": space.revision,
        "response_role": "query" if is_asymmetric else space.symmetric_role,
        "anchor_role": "document" if is_asymmetric else space.symmetric_role,
        "fitted_on": space.fitted_on,
    }
