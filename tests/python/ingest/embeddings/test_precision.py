"""Vectors of different dtypes are stored in separate vector spaces."""

import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from ssr_ingest.config.settings import RaterConfig, Settings
from ssr_ingest.embeddings.bi_encoder import encoder
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.raters import RaterAssignment, register_raters
from ssr_ingest.embeddings.registry import create_embedders
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import fetch_scalar
from ssr_warehouse.pipeline.embed import embed_requested_texts


@pytest.fixture
def embed_responses(warehouse, tiny_models_directory, tmp_path, monkeypatch):
    """Return a function that embeds `texts` in the space of `dtype` and returns the run's notes."""

    def run_embedding(dtype, *texts):
        monkeypatch.setattr(encoder, "resolve_dtype", lambda _: dtype)
        load_test_batch(
            warehouse, tmp_path / "batch", questions=QUESTIONS, responses=make_responses(*texts)
        )
        rater = RaterConfig(rater_id="tiny", embedder=f"local:{tiny_models_directory / 'bert'}")
        assignments = [RaterAssignment(rater)]
        register_raters(warehouse, assignments)
        session = ProviderSession(warehouse, Settings(precision="float32"))
        embed_requested_texts(session, assignments, create_embedders(assignments, session.settings))
        return session.notes

    return run_embedding


def count_response_vectors_by_dtype(warehouse):
    query = """
        select split_part(space_id, '-', 2), count(*) from raw.embeddings
        semi join raw.responses using (text_key) group by all
    """
    return dict(warehouse.sql(query).fetchall())


def test_dtype_change_embeds_all_texts_again_with_a_note(embed_responses, warehouse):
    assert embed_responses("bf16", "fine", "poor") == []
    (note,) = embed_responses("f32", "fine", "poor", "good")
    assert "another precision" in note
    assert count_response_vectors_by_dtype(warehouse) == {"bf16": 2, "f32": 3}
    assert fetch_scalar(warehouse, "select bool_and(space_id like '%-f32') from raw.embedders")


def test_texts_stored_without_a_dtype_are_embedded_again_once(embed_responses, warehouse):
    embed_responses("f32", "fine", "poor")
    warehouse.execute("update raw.embeddings set space_id = split_part(space_id, '-', 1)")
    (note,) = embed_responses("f32", "fine", "poor", "good")
    assert "embedded again" in note
    assert embed_responses("f32", "fine", "poor", "good") == []
    assert count_response_vectors_by_dtype(warehouse) == {"": 2, "f32": 3}


def test_cross_encoder_space_id_ends_with_its_dtype():
    assert CrossEncoder("fast", "float32").space.space_id.endswith("-f32")
