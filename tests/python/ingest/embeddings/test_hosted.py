"""Hosted embedders, with the real SDKs against a loopback server."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.provider_server import ScriptedReply, make_fake_vector
from helpers.support import QUESTIONS, load_test_batch, make_responses
from ssr_ingest.config.settings import RaterConfig, Settings
from ssr_ingest.embeddings.chunks import split_text
from ssr_ingest.embeddings.raters import RaterAssignment, register_raters
from ssr_ingest.embeddings.registry import create_embedders
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.session import ProviderSession
from ssr_warehouse.pipeline.cost_summary import report_provider_usage
from ssr_warehouse.pipeline.embed import embed_requested_texts

VOYAGE, OPENAI = "voyage:voyage-3.5-lite", "openai:text-embedding-3-small"
each_embedder = pytest.mark.parametrize("embedder", [VOYAGE, OPENAI])


@pytest.fixture
def embed(warehouse, server, tmp_path):
    """Load and embed `texts`, and return their vectors by text. Errors are in `.problems`."""

    def run_embedder(embedder, *texts, surveys=None):
        load_test_batch(warehouse, tmp_path, questions=QUESTIONS, responses=make_responses(*texts))
        settings = Settings(max_wait_seconds=0, concurrency=1, timeout_seconds=0.5)
        assignments = [RaterAssignment(RaterConfig(rater_id="r", embedder=embedder), surveys)]
        register_raters(warehouse, assignments)
        session = ProviderSession(warehouse, settings)
        embed_requested_texts(session, assignments, create_embedders(assignments, settings))
        run_embedder.problems = "\n".join(report_provider_usage(session)["problems"])
        query = "select text, vector from raw.responses join raw.embeddings using (text_key)"
        return dict(warehouse.sql(query).fetchall())

    return run_embedder


def make_texts(count):
    return [f"answer {number}" for number in range(count)]


def assert_vectors_match_texts(vectors, texts):
    for text in texts:
        vector = make_fake_vector(text)
        assert vectors[text] == pytest.approx(vector / np.linalg.norm(vector), abs=1e-6)


@each_embedder
def test_vectors_are_matched_to_texts_by_index(embed, embedder):
    texts = make_texts(200)
    assert_vectors_match_texts(embed(embedder, *texts), texts)


@each_embedder
def test_requests_stay_within_the_input_limits(embed, server, embedder):
    vectors = embed(embedder, *make_texts(200), "", "long " * 15_000)
    input_lists = [request["input"] for request in server.requests]
    assert len(vectors) == 201
    assert max(map(len, input_lists)) <= 100
    assert all(0 < len(text) <= 8000 for inputs in input_lists for text in inputs)


@each_embedder
def test_embedded_text_is_not_sent_again(embed, server, embedder):
    embed(embedder, "fine", "poor")
    server.reset()
    embed(embedder, "fine")
    assert server.requests == []


def test_voyage_embeds_anchors_as_documents_and_answers_as_queries(embed, server):
    embed(VOYAGE, "fine")
    assert [(body["input_type"], body["truncation"]) for body in server.requests] == [
        ("document", False),
        ("query", False),
    ]


@each_embedder
@pytest.mark.parametrize(
    "failure",
    [
        ScriptedReply(status=429),
        ScriptedReply(status=500),
        ScriptedReply(status=529),
        ScriptedReply(delay_seconds=0.7),
    ],
)
def test_transient_error_is_retried(embed, server, embedder, failure):
    server.script = lambda body: failure if len(server.requests) == 1 else None
    assert list(embed(embedder, "fine")) == ["fine"]
    assert server.requests[0] == server.requests[1]


@each_embedder
def test_wrong_dimensions_stop_the_run(embed, server, embedder):
    server.script = lambda body: ScriptedReply(dimensions=5) if body["input"] == ["fine"] else None
    with pytest.raises(SsrError, match="returned 5 dimensions"):
        embed(embedder, "fine")


@each_embedder
def test_invalid_api_key_stops_the_run(embed, server, embedder):
    server.script = lambda body: ScriptedReply(status=401)
    with pytest.raises(SsrError, match="rejected the API key"):
        embed(embedder, "fine")


@pytest.mark.parametrize("limit", [100, 10, 1])
@pytest.mark.parametrize("status", [400, 413])
def test_server_with_a_lower_input_limit_embeds_each_text_once(embed, server, limit, status):
    limit_error = ScriptedReply(
        status=status, error_message=f"at most {limit} requests can be in one batch"
    )
    server.script = lambda body: limit_error if len(body["input"]) > limit else None
    texts = make_texts(3 * limit)
    vectors = embed("openai:gemini-embedding-001", *texts)
    assert_vectors_match_texts(vectors, texts)
    accepted_requests = [body for body in server.requests if len(body["input"]) <= limit]
    billed_texts = [text for body in accepted_requests for text in body["input"]]
    assert all(billed_texts.count(text) == 1 for text in texts)
    assert embed.problems == ""


def test_inputs_that_a_server_drops_are_sent_again(embed, server):
    server.script = lambda body: ScriptedReply(vector_count=8)
    assert len(embed(OPENAI, *range(30))) == 30
    assert embed.problems == ""


@each_embedder
def test_invalid_text_is_isolated_and_not_sent_again(embed, server, embedder):
    server.script = lambda body: ScriptedReply(status=400) if "7" in body["input"] else None
    assert sorted(map(int, embed(embedder, *range(20)))) == [*range(7), *range(8, 20)]
    assert embed.problems == f"1 texts have no vector from {embedder}."
    server.requests.clear()
    embed(embedder, *range(20))
    assert server.requests == []


@each_embedder
def test_account_error_is_reported_and_rejects_no_text(embed, server, embedder):
    embed(embedder, "0")
    server.requests.clear()
    server.script = lambda body: ScriptedReply(status=400, error_message="Spend limit reached")
    assert list(embed(embedder, *range(300))) == ["0"]
    assert "Spend limit reached" in embed.problems
    assert "299 texts have no vector" in embed.problems
    assert len(server.requests) < 20
    server.reset()
    assert len(embed(embedder, *range(300))) == 300
    assert embed.problems == ""
    assert sum(len(request["input"]) for request in server.requests) == 299


def test_texts_of_other_surveys_are_not_sent(embed, server):
    assert embed(OPENAI, "private", surveys=["another"]) == {}
    assert server.requests == []


@given(st.text("ab é", min_size=1).map(str.strip).filter(bool), st.integers(1, 20))
def test_chunks_fit_the_limit_and_drop_only_spaces(text, limit):
    chunks = split_text(text, lambda chunk: len(chunk) <= limit)
    assert all(0 < len(chunk) <= limit for chunk in chunks)
    assert "".join(chunks).replace(" ", "") == text.replace(" ", "")


def test_error_with_http_200_is_quoted(embed, server):
    server.script = lambda body: ScriptedReply(body={"error": {"message": "No capacity."}})
    embed(OPENAI, "fine")
    assert "No capacity." in embed.problems


@each_embedder
def test_moderation_error_excludes_only_the_flagged_text(embed, server, embedder):
    server.script = lambda body: ScriptedReply(status=403) if "rude" in body["input"] else None
    assert set(embed(embedder, "fine", "rude", "poor")) == {"fine", "poor"}
