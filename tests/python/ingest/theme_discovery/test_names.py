"""Names of discovered topics."""

from ssr_ingest.theme_discovery.names import generate_topic_name, make_unique_name
from ssr_ingest.theme_discovery.sample import Corpus


def test_a_name_uses_the_most_common_phrase_and_capitalization():
    texts = Corpus(
        [f"the WiFi signal in {location}" for location in ("bed", "town", "here", "May")]
    )
    assert generate_topic_name(texts, ["wifi"]) == "WiFi signal"


def test_a_duplicate_name_gets_a_number():
    assert make_unique_name("Food", ["food", "meals"], ["FOOD", "food (meals)"]) == "Food (2)"
