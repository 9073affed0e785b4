import pytest

from ssr_ingest.batches.questions import Scale
from ssr_ingest.llm_jobs.generation.leaks import has_explicit_rating


@pytest.mark.parametrize(
    "text", ["4/5", "a solid four.", "Two stars", "10 out of 10", "Maybe a 3."]
)
def test_explicit_rating_is_detected(text):
    assert has_explicit_rating(text, Scale(1, 5))


@pytest.mark.parametrize(
    "text", ["Waited 3 hours.", "It cost £4.50", "Open 24/7", "I gave one away"]
)
def test_other_numbers_are_not_explicit_ratings(text):
    assert not has_explicit_rating(text, Scale(1, 5))
