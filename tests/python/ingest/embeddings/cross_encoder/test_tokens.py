"""Tokenization of a long prompt and a long response."""

import pytest

from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.cross_encoder.tokens import MAX_SEQUENCE_TOKENS, QuestionPrompt

LONG_PROMPT = QuestionPrompt("Some preamble. " * 400 + "Well?", "no " * 200, "[SEP] " * 200)


@pytest.fixture(scope="module")
def tokenizer():
    return CrossEncoder("fast").tokenizer


def encode_response(tokenizer, word_count):
    """Return the windows of LONG_PROMPT with a response of `word_count` one-token words."""
    (windows,) = tokenizer.encode_pairs([(LONG_PROMPT, "word " * word_count)])
    return windows


def test_windows_do_not_exceed_max_sequence_tokens(tokenizer):
    assert max(map(len, encode_response(tokenizer, 2000))) <= MAX_SEQUENCE_TOKENS


def test_long_response_is_not_truncated(tokenizer):
    (one_word_window,) = encode_response(tokenizer, 1)
    overhead_length = len(one_word_window) - 1
    assert sum(len(window) - overhead_length for window in encode_response(tokenizer, 2000)) == 2000


def test_literal_sep_in_a_label_is_not_a_special_token(tokenizer):
    (window,) = encode_response(tokenizer, 1)
    sep_id = window[-1]
    assert list(window).count(sep_id) == 2
