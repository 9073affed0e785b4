"""The price that the cost cap assumes for an unlisted model."""

import pytest

from helpers.provider_server import OPENAI_LLM
from ssr_ingest.config.settings import Settings
from ssr_ingest.providers.model_config import resolve_model_config


def resolve_prices(llm):
    config = resolve_model_config(llm, "chat", Settings())
    return config.input_usd_per_million, config.output_usd_per_million


@pytest.mark.usefixtures("server")
@pytest.mark.parametrize(
    ("llm", "expected_prices"),
    [
        ("openai:gpt-5.2-pro", (21, 168)),
        ("openai:openai/gpt-5.2-pro:online", (21, 168)),
        ("anthropic:claude-opus-4-1-20250805", (15, 75)),
    ],
)
def test_expensive_model_counts_at_its_published_price(llm, expected_prices):
    assert resolve_prices(llm) == expected_prices


def test_unknown_model_of_the_provider_counts_as_its_most_expensive(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    assert resolve_prices("openai:unreleased") >= resolve_prices("openai:o1-pro")


@pytest.mark.parametrize("overrides", [{}, {"input_usd_per_million": 1}])
def test_assumed_price_is_printed(run_rater, overrides):
    run_rater("openai:unlisted", "fine", models={"openai:unlisted": overrides})
    assert "$50 per million output tokens" in run_rater.output


def test_listed_price_is_not_reported_as_assumed(run_rater):
    run_rater(OPENAI_LLM, "fine")
    assert "not in the price list" not in run_rater.output
