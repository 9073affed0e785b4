"""A new LLM provider needs one class and one registry entry."""

import pytest

from helpers.provider_server import FAKE_API_KEY
from ssr_ingest.config.settings import Settings
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.base import ChatProvider
from ssr_ingest.providers.calls import ProviderReply
from ssr_ingest.providers.completions import create_chat_provider
from ssr_ingest.providers.openai import OpenAIProvider
from ssr_ingest.providers.registry import CHAT_PROVIDERS


class MinimalProvider(ChatProvider):
    """Implements only the required methods, with a request body unlike the other providers'."""

    api_key_env = "MINIMAL_TOKEN"

    def create_client(self):
        self.client_options = self.model_config.get_client_options()

    def build_request(self, prompt, max_tokens):
        return {"prompt": f"{prompt.system}\n{prompt.user}", "options": {"limit": max_tokens}}

    def send_call(self, call):
        return ProviderReply("answered", text='{"rating": 2}', input_tokens=100, output_tokens=5)


@pytest.fixture(autouse=True)
def register_providers(monkeypatch, server):
    class CompatibleProvider(OpenAIProvider):
        api_key_env = "COMPATIBLE_TOKEN"
        default_base_url = f"{server.url}/v1"
        supports_batch_api = False

    monkeypatch.setitem(CHAT_PROVIDERS, "minimal", MinimalProvider)
    monkeypatch.setitem(CHAT_PROVIDERS, "compatible", CompatibleProvider)
    monkeypatch.setenv("MINIMAL_TOKEN", FAKE_API_KEY)
    monkeypatch.setenv("COMPATIBLE_TOKEN", "compatible-key")


def test_minimal_provider_rates_responses(run_rater):
    assert run_rater("minimal:model", "fine", "poor") == [("rated", 2)] * 2


def test_replies_of_a_minimal_provider_are_cached(run_rater, warehouse):
    run_rater("minimal:model", "fine")
    warehouse.execute("delete from raw.llm_ratings")
    assert run_rater("minimal:model") == [("rated", 2)]
    assert warehouse.sql("select provider from raw.provider_calls").fetchall() == [("minimal",)]


def test_provider_uses_its_declared_url_and_key_variable(run_rater, server):
    assert run_rater("compatible:model", "fine") == [("rated", 4)]
    assert server.headers["Authorization"] == "Bearer compatible-key"


def test_missing_key_error_names_the_declared_variable(run_rater, monkeypatch):
    monkeypatch.delenv("COMPATIBLE_TOKEN")
    with pytest.raises(SsrError, match="needs a key in the variable COMPATIBLE_TOKEN"):
        run_rater("compatible:model", "fine")


def test_batch_api_with_a_provider_that_lacks_one_is_an_error():
    with pytest.raises(SsrError, match=r"minimal:model does not support .* anthropic, openai\.$"):
        create_chat_provider("minimal:model", Settings(batch_api=True))


@pytest.mark.parametrize("name", ["unknown:model", "openai", "openai:"])
def test_unknown_llm_error_lists_the_registered_providers(name):
    with pytest.raises(SsrError, match="anthropic:MODEL or openai:MODEL or minimal:MODEL"):
        create_chat_provider(name, Settings())
