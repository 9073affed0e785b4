"""The price list, and which server receives the API key."""

import re
from inspect import getsource
from typing import get_args

from helpers.provider_server import FAKE_API_KEY
from ssr_ingest.config.project import read_seed
from ssr_ingest.providers.model_config import DATE_SUFFIX_PATTERN


def test_price_list_has_exactly_the_current_models_of_the_sdks():
    from anthropic._data.deprecated_models import DEPRECATED_MODELS
    from anthropic.types import Model
    from openai.types.shared import chat_model

    # OpenAI lists its deprecated models only in a docstring.
    openai_docstring = getsource(chat_model).split('"""')[1]
    deprecated_models = {*DEPRECATED_MODELS, *re.findall('"(.+?)"', openai_docstring)}
    sdk_models = {*get_args(get_args(Model)[0]), *get_args(chat_model.ChatModel)}
    # The pro models do not support Chat Completions.
    expected = {
        DATE_SUFFIX_PATTERN.sub("", model)
        for model in sdk_models - deprecated_models
        if "-pro" not in model
    }
    assert {row["model"] for row in read_seed("prices") if row["kind"] == "chat"} == expected


def test_server_configured_for_one_model_is_not_sent_the_provider_key(run_rater, server):
    run_rater("openai:llama", "fine", models={"openai:llama": {"base_url": f"{server.url}/v1"}})
    assert FAKE_API_KEY not in str(server.headers)
