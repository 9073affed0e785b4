"""The words of a text, as far as they say what it is about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

type BoolArray = NDArray[np.bool_]

# Chinese and Japanese have no spaces, so each pair of characters stands in for a word. Hiragana
# is mostly grammar, and parts words as a space does.
CJK_RANGE, HIRAGANA_RANGE = "\u3400-\u9fff", "\u3040-\u309f"
# Python does not count the vowel signs of Indic scripts as letters.
WORD_PATTERN = re.compile(
    rf"(?=([{CJK_RANGE}]{{2}}))|((?:[^\W\d_{CJK_RANGE}{HIRAGANA_RANGE}]|[\u0900-\u0dff]){{2,40}})"
)
# The same for most texts, in a quarter of the time.
ASCII_WORD_PATTERN = re.compile("[a-z]{2,40}")
APOSTROPHE_PATTERN = re.compile(r"['\u2019]((ll|ve|re|[dms])\b)?")
SUFFIX_PATTERN = re.compile(r"(?<=...)(ings?|(?<!e)ed|ly|ness|(?<![su])s)$")
MAX_STEM_CHARACTERS = 8


def tokenize_text(text: str) -> list[str]:
    plain = APOSTROPHE_PATTERN.sub("", unicodedata.normalize("NFKC", text).lower())
    if plain.isascii():
        return ASCII_WORD_PATTERN.findall(plain)
    return [pair or word for pair, word in WORD_PATTERN.findall(plain)]


@lru_cache(maxsize=100_000)
def stem_word(word: str) -> str:
    """Joins English inflections, and by its cut the long words of other languages."""
    root = SUFFIX_PATTERN.sub("", re.sub(r"(?<=..)(ies|ied|iness|(?<!fam)ily)$", "y", word))
    if not re.search("[aeiouy]", root):
        root = word
    elif root != word:
        root = re.sub(r"(?<=..)([bdgmnpt])\1$", r"\1", root)
    # Without its `e`, "care" would be "car".
    if len(root) == 3 and word[3:] in ("ing", "ed") and re.fullmatch("[^aeiou][aeiou][^wxy]", root):
        return root + "e"
    return re.sub(r"(?<=....)e$|(?<=xe)$", "", root)[:MAX_STEM_CHARACTERS]


def stem_text(text: str) -> list[str]:
    return [stem_word(word) for word in tokenize_text(text)]


def filter_topic_terms(all_stems: Iterable[str]) -> list[str]:
    """In the order of first use, once each."""
    stop_words = get_word_list_stems("praise", "complaint", "remark", "grammar")
    return [term for term in dict.fromkeys(all_stems) if term not in stop_words]


@cache
def get_word_list_stems(*lists: str) -> frozenset[str]:
    """The stems of some of the lists in words.yml."""
    return frozenset(term for name in lists for term in stem_text(_load_word_lists()[name]))


@cache
def _load_word_lists() -> dict[str, str]:
    return dict(yaml.safe_load(Path(__file__).with_name("words.yml").read_bytes()))


def match_phrases(text_stems: Sequence[Sequence[str]], phrases: Sequence[str]) -> BoolArray:
    """For each text and phrase, whether the text has the phrase's stems in a row."""
    by_first = defaultdict(list)
    for column, phrase in enumerate(phrases):
        if parts := stem_text(phrase):
            by_first[parts[0]].append((column, f" {' '.join(parts)} " if parts[1:] else None))
    matches = np.zeros((len(text_stems), len(phrases)), bool)
    for row, stems in enumerate(text_stems):
        for first in by_first.keys() & stems:
            for column, padded_phrase in by_first[first]:
                matches[row, column] = (
                    padded_phrase is None or padded_phrase in f" {' '.join(stems)} "
                )
    return matches
