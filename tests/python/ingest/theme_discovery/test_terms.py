"""Stemming and phrase matching."""

import pytest

from ssr_ingest.theme_discovery.terms import match_phrases, stem_text, stem_word


@pytest.mark.parametrize(
    "group", ["wait waits waited waiting", "price prices priced pricing", "care cares caring"]
)
def test_inflections_share_a_stem(group):
    assert len({*stem_text(group)}) == 1


def test_similar_words_have_distinct_stems():
    assert len({stem_word(word) for word in ["car", "care", "spring", "family", "fame"]}) == 5


def test_a_keyword_matches_whole_words_in_order_in_any_script():
    texts = ["The CAR PARKS were full", "park the car", "a sparkling carpet", "駐車場が狭い"]
    matches = match_phrases([stem_text(text) for text in texts], ["car park", "park", "駐車場"])
    assert matches.tolist() == [[1, 1, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1]]
