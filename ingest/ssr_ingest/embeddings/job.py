"""Compute and store the vectors that int_embeddings_requested lists and raw.embeddings lacks."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.anchor_vector_cache import (
    cache_anchor_vectors,
    load_cached_anchor_vectors,
)
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt
from ssr_ingest.embeddings.embedder import Embedder, EmbeddingResult, VectorSpace
from ssr_ingest.embeddings.factory import EmbeddingModels
from ssr_ingest.embeddings.hosted import HostedEmbedder
from ssr_ingest.embeddings.precision import describe_dtype_change
from ssr_ingest.embeddings.raters import RaterAssignment
from ssr_ingest.errors import SsrError
from ssr_ingest.progress import create_progress_bar
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import Connection, fetch_scalar, open_revision

# An interrupted run loses the vectors of at most this many texts.
TEXTS_PER_COMMIT = 2048


@dataclass(frozen=True)
class TextGroup:
    """Consecutive rows of `pending_texts` that share a vector space, a role and `is_anchor`."""

    space_id: str
    role: EmbeddingRole
    is_anchor: bool
    row_ids: range


@dataclass(frozen=True)
class TextPage:
    """The columns of at most TEXTS_PER_COMMIT rows of `pending_texts`."""

    text_keys: list[int]
    prompt_keys: list[int]
    texts: list[str]
    # The fields of a QuestionPrompt. Only a cross-encoder's rows have them.
    prompts: list[dict[str, str]]


def embed_missing_texts(
    session: ProviderSession,
    requests_relation: str,
    assignments: list[RaterAssignment],
    embedders: Mapping[str, EmbeddingModels],
    min_progress_total: int = 2,
) -> int:
    """Embed the requested texts that have no vector, and return how many of them are anchors.

    `requests_relation` is the SQL relation of int_embeddings_requested. Only its rows for the
    raters and surveys in `assignments` are embedded. A group of fewer than `min_progress_total`
    texts shows no progress bar.
    """
    connection = session.connection
    models = {
        model.space.space_id: model
        for embedder in embedders.values()
        for model in (embedder.sentence_model, embedder.cross_encoder)
        if model
    }
    _create_pending_texts(connection, requests_relation, assignments)
    if not session.is_dry_run:
        for space_id, model in models.items():
            if not isinstance(model, HostedEmbedder):
                if note := describe_dtype_change(connection, model.space):
                    session.notes.append(note)
                load_cached_anchor_vectors(connection, space_id)
    groups = _fetch_text_groups(connection)

    if not session.is_dry_run:
        # Loading a model uses one core, so load all of them while dbt starts on another core.
        for group in groups:
            model = models[group.space_id]
            if isinstance(model, LocalEmbedder | CrossEncoder):
                model.load_model()
    for group in groups:
        model = models[group.space_id]
        label = f"Embedding {'anchors' if group.is_anchor else 'answers'} with {model.space.model}"
        if isinstance(model, HostedEmbedder):
            _embed_with_hosted_model(session, model, group, label)
        elif not session.is_dry_run:
            _embed_with_local_model(connection, model, group, label, min_progress_total)
            if group.is_anchor:
                cache_anchor_vectors(connection, group.space_id)
    return sum(len(group.row_ids) for group in groups if group.is_anchor)


def _create_pending_texts(
    connection: Connection, requests_relation: str, assignments: list[RaterAssignment]
) -> None:
    """Create the temporary table `pending_texts`, with one row per missing vector."""
    scopes = [
        {"rater_id": assignment.rater.rater_id, "survey_ids": assignment.survey_ids}
        for assignment in assignments
    ]
    # Sorting by length puts similar texts on one page, where they can share inference batches.
    connection.execute(
        f"""
        create or replace temp table pending_texts as
        select distinct on (space_id, role, text_key, prompt_key)
            space_id, role, text_key, prompt_key, text, prompt, is_anchor
        from {requests_relation}
        anti join raw.embeddings using (space_id, role, text_key, prompt_key)
        join (select unnest(from_json($1, $2), max_depth := 2)) using (rater_id)
        where survey_ids is null or list_contains(survey_ids, survey_id)
        order by space_id, is_anchor desc, role, length(text), text_key, prompt_key
        """,
        [json.dumps(scopes), '[{"rater_id": "varchar", "survey_ids": "varchar[]"}]'],
    )


def _fetch_text_groups(connection: Connection) -> list[TextGroup]:
    rows = connection.execute(
        "select space_id, role, is_anchor, min(rowid) as first_row_id, count(*) "
        "from pending_texts group by all order by first_row_id"
    ).fetchall()
    return [
        TextGroup(space_id, role, is_anchor, range(first_row_id, first_row_id + row_count))
        for space_id, role, is_anchor, first_row_id, row_count in rows
    ]


def _fetch_text_pages(connection: Connection, row_ids: range) -> Iterator[TextPage]:
    for first_row_id in row_ids[::TEXTS_PER_COMMIT]:
        rows = connection.execute(
            "select text_key, prompt_key, text, prompt from pending_texts "
            "where rowid >= ? and rowid < ? order by rowid",
            [first_row_id, min(first_row_id + TEXTS_PER_COMMIT, row_ids.stop)],
        ).fetchall()
        yield TextPage(*(list(column) for column in zip(*rows, strict=True)))


def _embed_with_hosted_model(
    session: ProviderSession, model: HostedEmbedder, group: TextGroup, label: str
) -> None:
    store_vectors = partial(_store_vectors, session.connection, model.space, group.role)
    for page in _fetch_text_pages(session.connection, group.row_ids):
        texts_by_key = dict(zip(page.text_keys, page.texts, strict=True))
        model.embed_and_store(texts_by_key, group.role, session, store_vectors, label)


def _embed_with_local_model(
    connection: Connection,
    model: Embedder | CrossEncoder,
    group: TextGroup,
    label: str,
    min_progress_total: int,
) -> None:
    with create_progress_bar(len(group.row_ids), label, "text", min_progress_total) as progress_bar:
        for page in _fetch_text_pages(connection, group.row_ids):
            if isinstance(model, CrossEncoder):
                pairs = [
                    (QuestionPrompt(**prompt), text)
                    for prompt, text in zip(page.prompts, page.texts, strict=True)
                ]
                result = model.embed_pairs(pairs, group.role, progress_bar.update)
            else:
                result = model.embed_texts(page.texts, group.role, progress_bar.update)
            _store_vectors(
                connection, model.space, group.role, page.text_keys, result, page.prompt_keys
            )


def _store_vectors(
    connection: Connection,
    space: VectorSpace,
    role: EmbeddingRole,
    text_keys: list[int],
    result: EmbeddingResult,
    prompt_keys: list[int] | None = None,
) -> None:
    """Validate the vectors in `result`, and insert them into raw.embeddings as one revision."""
    import numpy as np
    import pyarrow as pa

    vectors = result.vectors
    if not np.isfinite(vectors).all():
        raise SsrError(f"{space.model} returned a vector that is zero or not finite.")
    dimension_count = vectors.shape[1]
    query = "select len(vector) from raw.embeddings where space_id = ? limit 1"
    stored_dimension_count = fetch_scalar(connection, query, [space.space_id])
    if stored_dimension_count not in (None, dimension_count):
        raise SsrError(
            f"{space.model} returned {dimension_count} dimensions, but its stored vectors have "
            f"{stored_dimension_count}. The new vectors were not stored."
        )
    columns = {
        "text_key": text_keys,
        "prompt_key": prompt_keys or [0] * len(text_keys),
        "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), dimension_count),
        "screening": result.abstention_classes or [None] * len(text_keys),
    }
    connection.register("vectors", pa.table(columns))
    with open_revision(connection) as revision:
        connection.execute(
            "insert into raw.embeddings by name "
            "select *, ? as space_id, ? as role, ? as revision from vectors",
            [space.space_id, role, revision],
        )
    connection.unregister("vectors")
