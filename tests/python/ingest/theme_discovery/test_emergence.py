"""Detection of emerging topics, on synthetic vectors."""

import numpy as np

from helpers.theme_corpus import make_corpus
from ssr_ingest.theme_discovery.emergence import find_emerging_topics


def test_a_new_topic_emerges_unless_a_theme_has_its_keyword():
    topics = np.append(1 + np.arange(400) % 5, [0] * 25)
    sample, is_recent = make_corpus(topics, keyword_share=0.4), np.arange(425) >= 200
    (topic,) = find_emerging_topics(sample, [is_recent])
    assert topic.keywords == ["parking"]
    assert {*range(400, 425)} <= {*topic.example_indices} and len(topic.example_indices) < 30
    assert find_emerging_topics(sample, [is_recent], existing_keywords=["Parks"]) == []


def test_nothing_emerges_from_shuffled_periods():
    sample = make_corpus(np.arange(300) % 6)
    periods = np.random.default_rng(0).random((40, 300)) < 0.5
    assert sum(bool(find_emerging_topics(sample, [is_recent])) for is_recent in periods) <= 1
