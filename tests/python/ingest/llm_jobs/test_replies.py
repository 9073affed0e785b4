"""Extracting the JSON value from a reply that also holds reasoning."""

import json

from hypothesis import example, given
from hypothesis import strategies as st

from ssr_ingest.llm_jobs.replies import parse_reply_json


@given(
    opening_tag=st.sampled_from(["", "<think>"]),
    reasoning=st.text(),
    closing_tag=st.sampled_from(["</think>", "</thinking>\n\n", "[/THINK]", "◁/think▷"]),
    template=st.sampled_from(["{}", "```json\n{}\n```"]),
    value=st.dictionaries(st.text(), st.integers() | st.text()),
)
@example("", '{"rating": 1}', "</think>", "{}", {"rating": 2})
@example("", "It quotes </think> here.", "</think>", "{}", {"rating": 2})
@example("", "Short.", "</think>", "{}", {"name": "a </think> tag"})
def test_json_after_reasoning_is_parsed(opening_tag, reasoning, closing_tag, template, value):
    text = opening_tag + reasoning + closing_tag + template.format(json.dumps(value))
    assert parse_reply_json(text) == value


def test_closing_tag_inside_a_json_string_is_kept():
    assert parse_reply_json('{"name": "</think> 5"}') == {"name": "</think> 5"}


def test_json_inside_unclosed_reasoning_is_not_parsed():
    assert isinstance(parse_reply_json('<think>{"rating": 1}'), str)
