"""The theme model that is fitted to keywords and examples."""

import numpy as np

from helpers.theme_corpus import make_corpus
from ssr_ingest.theme_discovery.topics import Topic
from ssr_warehouse.themes.from_keywords import fit_keyword_model


def test_examples_match_later_responses_that_have_no_keyword():
    topics = np.arange(300) % 5
    topic = Topic(["parking"], np.flatnonzero(topics == 0).tolist())
    has_theme = fit_keyword_model(make_corpus(topics, keyword_share=0.3), [topic])(
        make_corpus(topics, 1, 0)
    ).has_theme[:, 0]
    assert has_theme[topics == 0].mean() > 0.6
    assert not has_theme[topics != 0].any()
