"""Score how likely it is that two headers are wordings of the same question."""

import re
from difflib import SequenceMatcher

# A match needs this score, and must exceed every alternative by MIN_SIMILARITY_MARGIN.
MIN_SIMILARITY = 0.6
MIN_SIMILARITY_MARGIN = 0.25
# Headers with this share of their characters in common differ only by a small edit.
MIN_CHARACTER_RATIO = 0.9
MAX_COMPARED_CHARACTERS = 300
# These occur in questions on any topic.
STOP_WORD_PATTERN = re.compile(
    r"\b(an?|about|after|and|any|are|at|be|can|could|did|do|does|for|from|has|have|how|i|in|is|it"
    r"|me|more|my|of|on|or|our|please|say|tell|that|the|this|to|us|was|we|were|what|when|where"
    r"|which|who|why|will|with|would|you|your)\b"
)


def compute_header_similarity(first_header: str, second_header: str) -> float:
    """Return 2 for the same wording, and otherwise a similarity from 0 to 1."""
    # Compare wordings without their tags, since tags are renumbered.
    first, second = (
        re.sub(r"^\S+: ", "", header).casefold() for header in (first_header, second_header)
    )
    if first == second:
        return 2
    first, second = first[:MAX_COMPARED_CHARACTERS], second[:MAX_COMPARED_CHARACTERS]
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    if matcher.quick_ratio() >= MIN_CHARACTER_RATIO and matcher.ratio() >= MIN_CHARACTER_RATIO:
        return matcher.ratio()
    first_words, second_words = _extract_keywords(first), _extract_keywords(second)
    # The Dice coefficient.
    return 2 * len(first_words & second_words) / (len(first_words) + len(second_words) or 1)


def _extract_keywords(wording: str) -> set[str]:
    return set(STOP_WORD_PATTERN.sub("", " ".join(re.findall(r"[^\W_]+", wording))).split())
