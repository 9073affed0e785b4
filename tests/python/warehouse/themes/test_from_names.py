"""Theme names that express only a sentiment."""

import pytest

from ssr_warehouse.themes.from_names import get_general_sentiment


@pytest.mark.parametrize(
    ("name", "sentiment"),
    [
        ("Other / misc", "neutral"),
        ("General praise", "praise"),
        ("Not satisfied overall", "complaint"),
        ("Poor parking", None),
        ("IT", None),
        ("Time", None),
    ],
)
def test_only_a_name_with_no_topic_is_general(name, sentiment):
    assert get_general_sentiment(name) == sentiment
