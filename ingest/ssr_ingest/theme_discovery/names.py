"""Generate a topic's name from the words of its answers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count, pairwise

from ssr_ingest.theme_discovery.sample import MIN_DOCUMENT_FREQUENCY, Corpus
from ssr_ingest.theme_discovery.terms import (
    CJK_RANGE,
    filter_topic_terms,
    get_word_list_stems,
    stem_word,
    tokenize_text,
)
from ssr_ingest.theme_discovery.topics import compute_noun_weights

# A second keyword joins the name if it matches this share of the first one's answer count.
MIN_SECOND_KEYWORD_SHARE = 0.25


def generate_topic_name(sample: Corpus, keywords: Sequence[str]) -> str:
    """Such as "Parking", "Mental health" or "Driver and transport"."""
    first = _expand_keyword(sample, keywords[0])
    parts, match_count = [first], sample.match_keywords(keywords[:1]).sum()
    for keyword in keywords[1:2]:
        is_repeat = any(word[:4] == keyword[:4] for word in first)
        is_frequent = (
            sample.match_keywords([keyword]).sum() >= MIN_SECOND_KEYWORD_SHARE * match_count
        )
        if (
            is_frequent
            and not is_repeat
            and compute_noun_weights(sample, [stem_word(keyword)])[0] > 0.6
        ):
            second = _expand_keyword(sample, keyword)
            if len(first) == 1 and first[0] in second:
                parts = [second]
            else:
                parts.append([keyword] if set(second) & set(first) else second)
    separator = " and " if sample.is_english else ", "
    name = separator.join(" ".join(_restore_case(sample, word) for word in part) for part in parts)
    return name[0].upper() + name[1:]


def _expand_keyword(sample: Corpus, keyword: str) -> list[str]:
    """The word, or the pair of words in which it mostly stands."""
    term = stem_word(keyword)
    matching_texts = {
        tuple(words)
        for words, stems in zip(sample.words, sample.stems, strict=True)
        if term in stems
    }
    pairs = Counter(
        pair
        for words in sorted(matching_texts)
        for pair in dict.fromkeys(pairwise(words))
        if term in map(stem_word, pair) and len(filter_topic_terms(map(stem_word, pair))) == 2
    )
    if sample.is_english or not re.match(f"[{CJK_RANGE}]", keyword):
        for pair, pair_count in pairs.most_common(1):
            is_foreign = not sample.is_english and get_word_list_stems("foreign") & set(
                map(stem_word, pair)
            )
            if (
                pair_count >= max(MIN_DOCUMENT_FREQUENCY, len(matching_texts) / 2)
                and not is_foreign
            ):
                return list(pair)
    return [keyword]


def _restore_case(sample: Corpus, word: str) -> str:
    """Keeps the capitals of "GP" and "WiFi"."""
    pattern = re.compile(rf"\b{re.escape(word)}\b", re.IGNORECASE)
    matching_texts = (
        text for text, words in zip(sample.texts, sample.words, strict=True) if word in words
    )
    form_counts = Counter(form for text in matching_texts for form in pattern.findall(text))
    commonest_form: str = form_counts.most_common(1)[0][0] if form_counts else word
    return word if commonest_form.istitle() else commonest_form


def make_unique_name(name: str, keywords: Sequence[str], existing_names: Sequence[str]) -> str:
    folded = {existing_name.casefold() for existing_name in existing_names}
    others = (f"{name} ({suffix})" for suffix in chain(keywords[1:], count(2)))
    return next(
        candidate for candidate in chain([name], others) if candidate.casefold() not in folded
    )


def has_only_frequent_terms(sample: Corpus, wording: str) -> bool:
    """Whether enough different answers have each of its words for it to tell of no one person."""
    return all(
        stem_word(word) in sample.terms and any(word in words for words in sample.words)
        for word in tokenize_text(wording)
        if filter_topic_terms([stem_word(word)])
    )
