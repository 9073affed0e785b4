"""A cache, shared by all warehouses, of the built-in anchors' and background texts' vectors.

Both functions read the temporary table `pending_texts`, which the embedding job creates.
"""

import os
from pathlib import Path

from ssr_ingest.config.paths import get_shared_cache_directory
from ssr_ingest.config.project import read_seed
from ssr_ingest.storage.database import Connection, fetch_scalar, open_revision

KEY_COLUMNS_SQL = "space_id, role, text_key, prompt_key"


def load_cached_anchor_vectors(connection: Connection, space_id: str) -> None:
    """Copy cached vectors into raw.embeddings, and remove their rows from `pending_texts`."""
    path = _get_cache_path(space_id)
    if not path.exists():
        return
    cache_hits_sql = f"from read_parquet(?) semi join pending_texts using ({KEY_COLUMNS_SQL})"
    if not fetch_scalar(connection, f"select count(*) {cache_hits_sql}", [str(path)]):
        return
    with open_revision(connection) as revision:
        connection.execute(
            f"insert into raw.embeddings by name select *, {revision} as revision {cache_hits_sql}",
            [str(path)],
        )
    connection.execute(
        f"""
        create or replace temp table pending_texts as
        from pending_texts anti join read_parquet(?) using ({KEY_COLUMNS_SQL})
        order by pending_texts.rowid
        """,
        [str(path)],
    )


def cache_anchor_vectors(connection: Connection, space_id: str) -> None:
    """Add the newly stored vectors of built-in texts to the cache file of `space_id`.

    Only built-in texts with a built-in prompt or none qualify, so the cache holds no survey data.
    """
    built_in_texts = [
        row["text"] for seed in ("anchor_statements", "general_remarks") for row in read_seed(seed)
    ]
    built_in_prompts = [
        [row["question"], row["low_label"], row["high_label"]] for row in read_seed("families")
    ]
    vectors = connection.sql(
        f"""
        select embeddings.* exclude (revision)
        from raw.embeddings join pending_texts using ({KEY_COLUMNS_SQL})
        where space_id = ? and is_anchor and list_contains(?, text) and (
            prompt_key = 0
            or list_contains(?, [prompt.question, prompt.low_label, prompt.high_label])
        )
        """,
        params=[space_id, built_in_texts, built_in_prompts],
    )
    path = _get_cache_path(space_id)
    if path.exists():
        vectors = vectors.union(connection.read_parquet(str(path)))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(f".{os.getpid()}")
    vectors.distinct().write_parquet(str(temporary_path))
    temporary_path.replace(path)


def _get_cache_path(space_id: str) -> Path:
    return get_shared_cache_directory() / "vectors" / f"{space_id}.parquet"
