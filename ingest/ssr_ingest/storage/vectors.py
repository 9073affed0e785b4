"""Read stored vectors without scanning all of them."""

from duckdb import DuckDBPyRelation


def join_vectors(
    relation: DuckDBPyRelation, vectors: DuckDBPyRelation, condition: str, how: str = "inner"
) -> DuckDBPyRelation:
    """Join `vectors` to `relation`, reading only the vectors that match.

    Text keys are random, so a plain join reads every stored vector. This finds the matching row
    ids first, which `vectors` must have as `vector_row`. In SQL models, use `select_vectors`.
    """
    matching_rows = (
        vectors.join(relation, condition, "semi").select("vector_row").set_alias("matching_rows")
    )
    # The limit is never reached. It stops the optimizer from moving the last join before this one.
    matching_vectors = vectors.join(matching_rows, "vector_row", "semi").limit(2**60)
    return relation.join(matching_vectors, condition, how)
