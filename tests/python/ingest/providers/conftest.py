import pytest

from helpers.provider_server import ANTHROPIC_LLM, OPENAI_LLM


@pytest.fixture(params=[ANTHROPIC_LLM, OPENAI_LLM])
def llm(request):
    """Run the test once with each provider's SDK."""
    return request.param
