"""Select excerpts to quote for a theme, excluding personal details and profanity."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ssr_ingest.theme_discovery.terms import filter_topic_terms, match_phrases, stem_text

MAX_QUOTE_CHARACTERS = 200
SENTENCE_END_PATTERN = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])")
UNQUOTABLE_PATTERN = re.compile(
    # An address, a link, or a number long enough to be someone's.
    r"@\w|https?:|www\.|\w\.(com|org|net)\b|(\d[ ()./-]{0,2}){6,}"
    # A person by title, swearing, and text whose encoding was damaged.
    r"|\b(?-i:(Dr|Mr|Mrs|Ms|Miss|Prof|Nurse|Doctor)\.? [A-Z])"
    r"|\b(\w*fuck|(bull)?shit|bitch|bastard|cunt|wank|ass?hole|arsehole|piss|crap)"
    r"|\ufffd|(?-i:[ÂÃ][^\w\s]|â€)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SelectedQuote:
    # The index of its answer in the candidate list.
    index: int
    text: str


def select_quotes(texts: Sequence[str], keywords: Sequence[str], count: int) -> list[SelectedQuote]:
    """Return up to `count` quotes. `texts` and `keywords` are in descending order of relevance."""
    excerpts = [extract_excerpt(text, keywords) for text in texts]
    excerpt_stems = [stem_text(excerpt) for excerpt in excerpts]
    hits = match_phrases(excerpt_stems, keywords)

    def get_sort_key(index: int) -> tuple[bool, ...]:
        is_uninformative = (
            len(excerpt_stems[index]) < 4 or len(filter_topic_terms(excerpt_stems[index])) < 2
        )
        return not hits[index].any(), is_uninformative, not hits[index, :2].any()

    quotes: dict[tuple[str, ...], SelectedQuote] = {}
    for index in sorted(range(len(texts)), key=get_sort_key):
        if excerpt_stems[index] and not UNQUOTABLE_PATTERN.search(excerpts[index]):
            quotes.setdefault(tuple(excerpt_stems[index]), SelectedQuote(index, excerpts[index]))
    return list(quotes.values())[:count]


def extract_excerpt(text: str, keywords: Sequence[str]) -> str:
    """Return `text` if it is short, else its sentence that matches most `keywords`."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    line = " ".join(text.split())
    if len(line) <= MAX_QUOTE_CHARACTERS:
        return line
    chosen = _select_best_keyword_match(
        [sentence for sentence in SENTENCE_END_PATTERN.split(line) if sentence], keywords
    )
    if len(chosen) > MAX_QUOTE_CHARACTERS:
        parts = chosen.split(" ")
        chosen = _select_best_keyword_match(
            [_join_and_truncate(parts[start:]) for start in range(0, min(len(parts), 600), 6)],
            keywords,
        )
    return "…" * (not line.startswith(chosen)) + chosen + "…" * (not line.endswith(chosen))


def _select_best_keyword_match(parts: list[str], keywords: Sequence[str]) -> str:
    hits = match_phrases([stem_text(part) for part in parts], keywords)
    # The main word counts twice.
    return parts[int((hits.sum(axis=1) + hits[:, :1].sum(axis=1)).argmax())]


def _join_and_truncate(parts: Iterable[str]) -> str:
    line = " ".join(parts)
    return (
        line if len(line) <= MAX_QUOTE_CHARACTERS else line[:MAX_QUOTE_CHARACTERS].rsplit(" ", 1)[0]
    )
