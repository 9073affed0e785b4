"""Tokenize (prompt, response) pairs for a cross-encoder, in both training and inference."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from ssr_ingest.embeddings.runtime import TokenIds, load_tokenizer, split_windows

MAX_SEQUENCE_TOKENS = 512
MAX_QUESTION_TOKENS = 96
MAX_LABEL_TOKENS = 32


class QuestionPrompt(NamedTuple):
    """A question, and the labels of its lowest and highest scale points."""

    question: str
    low_label: str
    high_label: str


class PairTokenizer:
    """Encodes a pair as `[CLS] question From low_label to high_label [SEP] response [SEP]`."""

    def __init__(self, model_directory: Path) -> None:
        self._tokenizer = load_tokenizer(model_directory)
        self._cls_id = cast(int, self._tokenizer.token_to_id("[CLS]"))
        self._sep_id = cast(int, self._tokenizer.token_to_id("[SEP]"))

    def encode_pairs(self, pairs: Sequence[tuple[QuestionPrompt, str]]) -> Iterator[list[TokenIds]]:
        """Yield each pair's windows. A long response is split, and each window has the prompt."""
        prompts = [prompt for prompt, _ in pairs]
        ids_by_prompt = {prompt: self._encode_prompt(prompt) for prompt in set(prompts)}
        encoded_responses = self._encode_texts([text for _, text in pairs])
        for prompt, response_ids in zip(prompts, encoded_responses, strict=True):
            prompt_ids = ids_by_prompt[prompt]
            token_ids = np.array([*prompt_ids, *response_ids, self._sep_id], np.int32)
            yield split_windows(token_ids, len(prompt_ids), MAX_SEQUENCE_TOKENS)

    def _encode_prompt(self, prompt: QuestionPrompt) -> list[int]:
        question_ids, low_label_ids, high_label_ids = self._encode_texts(
            [prompt.question, f"From {prompt.low_label}", f"to {prompt.high_label}"]
        )
        return [
            self._cls_id,
            # Keep the end, because a long question usually starts with a preamble.
            *question_ids[-MAX_QUESTION_TOKENS:],
            *low_label_ids[:MAX_LABEL_TOKENS],
            *high_label_ids[:MAX_LABEL_TOKENS],
            self._sep_id,
        ]

    def _encode_texts(self, texts: Sequence[str]) -> list[list[int]]:
        normalized_texts = [_normalize_text(text) for text in texts]
        encodings = self._tokenizer.encode_batch_fast(normalized_texts, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]


def _normalize_text(text: str) -> str:
    """Escape special tokens such as `[SEP]`, and replace each emoji with its English name.

    The vocabulary contains the special tokens as ordinary entries, and lacks most emoji.
    """
    text = re.sub(r"\[(CLS|SEP|PAD|MASK|UNK)\]", r"(\1)", text)
    if text.isascii():
        return text
    import emoji

    text = emoji.replace_emoji(text, lambda _, data: f" ({data['en'][1:-1].replace('_', ' ')}) ")
    return text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").strip()
