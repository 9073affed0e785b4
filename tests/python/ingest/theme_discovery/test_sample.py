"""The vocabulary of a corpus."""

from ssr_ingest.theme_discovery.sample import Corpus


def test_a_term_needs_several_distinct_texts_or_many_identical_ones():
    texts = ["Price"] * 10 + ["Zelda was rude"] * 4 + ["slow bus", "late bus", "no bus"]
    assert Corpus(texts).terms == ["bus", "pric"]
