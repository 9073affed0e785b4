"""ThemeClassifier, on synthetic vectors."""

import numpy as np
import pytest
from hypothesis import given

from helpers.theme_corpus import AXES, NOUNS, SEEDS, make_corpus
from ssr_warehouse.themes.classifier import ThemeClassifier, ThemeRule


@given(SEEDS)
def test_a_responses_themes_do_not_depend_on_its_batch(seed):
    topics = np.arange(90) % 3
    sample, responses = make_corpus(topics, seed, 0.6), make_corpus(topics, seed + 1, 0.6)
    rules = [ThemeRule("A", keywords=["parking"]), ThemeRule("Food", vector=AXES[1])]
    classifier = ThemeClassifier([*rules, ThemeRule("Nurse", vector=AXES[2])], {0: sample}, sample)
    if seed % 2:
        classifier.fit_labels(sample, np.eye(3, dtype=bool)[topics])
    batch_result, single_result = (
        classifier(responses),
        classifier(responses.take_rows([seed % 90])),
    )
    assert [part[seed % 90].tobytes() for part in batch_result] == [
        part.tobytes() for part in single_result
    ]
    assert (batch_result[0] == np.eye(3)[topics]).mean() > 0.85


def test_labels_of_one_theme_alone_do_not_assign_it_to_every_response():
    topics = np.arange(300) % 3
    sample = make_corpus(topics)
    classifier = ThemeClassifier(
        [ThemeRule(NOUNS[index], vector=AXES[index]) for index in range(3)], {}, sample
    )
    classifier.fit_labels(make_corpus([0] * 60, 1), np.eye(3, dtype=bool)[[0] * 60])
    assert classifier(sample)[0].mean(axis=0) == pytest.approx([1 / 3] * 3, abs=0.05)
