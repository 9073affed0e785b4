"""Which temperature each model is sent."""

import pytest

from helpers.provider_server import ANTHROPIC_LLM
from ssr_ingest.errors import SsrError

LLM_WITHOUT_TEMPERATURE = "anthropic:claude-haiku-5-5"


def test_model_that_accepts_a_temperature_is_sent_the_default(run_rater, server):
    run_rater(ANTHROPIC_LLM, "fine")
    assert server.requests[0]["temperature"] == 0
    assert server.headers["anthropic-version"] == "2023-06-01"


def test_model_that_accepts_no_temperature_is_sent_none(run_rater, server):
    run_rater(LLM_WITHOUT_TEMPERATURE, "fine")
    assert "temperature" not in server.requests[0]


@pytest.mark.parametrize("llm", [LLM_WITHOUT_TEMPERATURE, "anthropic:unlisted"])
def test_explicit_temperature_that_cannot_be_sent_is_an_error(run_rater, llm):
    with pytest.raises(SsrError, match="temperature"):
        run_rater(llm, "fine", rater={"temperature": 0.3})


def test_unlisted_openai_model_is_sent_only_an_explicit_temperature(run_rater, server):
    run_rater("openai:unlisted", "fine")
    run_rater("openai:unlisted", rater={"temperature": 0.3})
    run_rater("openai:unlisted")
    assert [body.get("temperature") for body in server.requests] == [None, 0.3]
