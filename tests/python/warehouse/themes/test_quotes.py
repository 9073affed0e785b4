"""Excerpts and quote selection."""

from hypothesis import given
from hypothesis import strategies as st

from ssr_warehouse.themes.quotes import MAX_QUOTE_CHARACTERS, extract_excerpt, select_quotes


@given(st.text(max_size=600), st.integers(1, 6))
def test_an_excerpt_is_one_short_printable_line_of_the_text(text, repeat_count):
    excerpt = extract_excerpt(f"{text} " * repeat_count, ["food"])
    assert excerpt.isprintable() and len(excerpt) <= MAX_QUOTE_CHARACTERS + 2
    assert {*excerpt} <= {*text, " ", "…"}


def test_a_quote_is_the_relevant_sentence_and_has_no_personal_data():
    long_text = "We came on a Monday. " * 8 + "The food was stone cold. " + "Then we left. " * 5
    identifying_texts = [
        "Food poisoning, ring 07700 900123",
        "The food: ask a@b.org",
        "Mrs Jones hid my food",
    ]
    quotes = select_quotes(
        [*identifying_texts, "Food", "It was all so very slow", long_text, long_text], ["food"], 2
    )
    assert [quote.text for quote in quotes] == ["…The food was stone cold.…", "Food"]
