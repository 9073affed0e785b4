import pandas as pd
import pytest

from helpers.support import NEGATIVE_TEXT, POSITIVE_TEXT
from ssr_warehouse import SsrError, rate


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("state")


@pytest.fixture(scope="module")
def responses():
    """A frame with a missing text, a repeated text and an unsorted index with duplicates."""
    return pd.DataFrame(
        {"why": [POSITIVE_TEXT, None, NEGATIVE_TEXT, POSITIVE_TEXT]}, index=[9, 3, 3, 1]
    )


@pytest.fixture(scope="module")
def rated_responses(responses, state_directory):
    return rate(responses, text="why", family="satisfaction", scale=(0, 2), home=state_directory)


def test_rate_preserves_input_rows_and_index(responses, rated_responses):
    assert rated_responses[["why"]].equals(responses)


def test_rate_adds_a_rating_and_status_to_each_row(rated_responses):
    assert rated_responses["rating"].tolist() == [2, pd.NA, 0, 2]
    assert rated_responses["status"].tolist() == ["rated", "empty_text", "rated", "rated"]


def test_probabilities_sum_to_one(rated_responses):
    assert rated_responses.filter(like="probability_").iloc[0].sum() == pytest.approx(1)


def test_rate_accepts_an_empty_frame(responses, state_directory):
    assert rate(responses[:0], text="why", family="ease", home=state_directory).empty


def test_rate_raises_instead_of_overwriting_a_column(rated_responses, state_directory):
    with pytest.raises(SsrError, match="overwrite the column 'status'"):
        rate(rated_responses, text="why", family="ease", home=state_directory)
