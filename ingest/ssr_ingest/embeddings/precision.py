"""Keep the vectors that a model computes in different dtypes in separate vector spaces."""

from dataclasses import replace

from ssr_ingest.embeddings.embedder import VectorSpace
from ssr_ingest.storage.database import Connection, fetch_scalar


def add_dtype_suffix(space: VectorSpace, dtype: str) -> VectorSpace:
    """Return `space` with `dtype` appended to its `space_id`.

    In float32, processors differ by less than 1e-6. bf16 differs from float32 by more than 1e-4.
    """
    return replace(space, space_id=f"{space.space_id}-{dtype}")


def describe_dtype_change(connection: Connection, space: VectorSpace) -> str | None:
    """Return a note for the user if the model has stored vectors, but none in `space`'s dtype."""
    model_hash, _, dtype = space.space_id.partition("-")
    query = "select list(distinct space_id) from raw.embeddings where starts_with(space_id, ?)"
    stored_space_ids = fetch_scalar(connection, query, [model_hash])
    if not stored_space_ids or space.space_id in stored_space_ids:
        return None
    return (
        f"{space.model} runs in {dtype} on this machine, but its stored vectors have another "
        "precision or no recorded one, so its texts were embedded again. Set `precision: float32` "
        "in ssr.yml to use the same precision on every machine."
    )
