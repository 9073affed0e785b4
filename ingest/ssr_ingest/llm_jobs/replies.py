"""Parse JSON and ratings from an LLM's replies. An ambiguous reply gives no rating."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeGuard

from ssr_ingest.batches.questions import Scale
from ssr_ingest.providers.calls import ProviderReply

# The opening tag is often missing from a reply, because the chat template puts it in the prompt.
REASONING_END_PATTERN = re.compile(
    r"</(?:think|thinking|thought|reasoning)>|\[/think\]|◁/think▷", re.IGNORECASE
)
# Matches "4", "Rating: 4/5" and "My rating is 4 out of 5."
SINGLE_NUMBER_PATTERN = re.compile(
    r"(?:(?:the |my )?rating(?: is|:)?\s*)?(?P<value>[+-]?\d{1,9}(?:\.\d{1,9})?)"
    r"(?:\s*(?:/|out of)\s*(?P<top>\d{1,9}))?\.?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class ParsedRating:
    """The rating in a reply. `rating` is None unless `status` is `rated`."""

    status: str
    rating: int | None = None
    confidence: float | None = None


def strip_reasoning(text: str | None) -> str:
    """Return the part of `text` after the last tag that closes a block of reasoning."""
    return REASONING_END_PATTERN.split(text or "")[-1].strip()


def parse_reply_json(text: str | None) -> Any:
    """Return the JSON value in `text`, or the unwrapped text itself if that is not valid JSON."""
    text = text or ""
    # A string in the JSON can itself contain a closing tag.
    after_first_tag = REASONING_END_PATTERN.split(text, maxsplit=1)[-1]
    for candidate in (text, after_first_tag, strip_reasoning(text)):
        content = candidate.strip().removeprefix("```json").removeprefix("```")
        content = content.removesuffix("```").strip()
        with suppress(ValueError, RecursionError):
            return json.loads(content, object_pairs_hook=_build_dict_with_unique_keys)
    return content


def parse_rating_reply(reply: ProviderReply, scale: Scale, labels: tuple[str, str]) -> ParsedRating:
    """Parse the rating in `reply`. `labels` are those of the low and high ends of `scale`."""
    if reply.status != "answered":
        return ParsedRating(reply.status)
    return parse_rating_value(parse_reply_json(reply.text), scale, labels)


def parse_rating_value(value: object, scale: Scale, labels: tuple[str, str]) -> ParsedRating:
    """Parse a JSON value: a number, a string, or an object with `rating` and `confidence`."""
    confidence: object = None
    if isinstance(value, dict):
        if "rating" in value and value["rating"] is None:
            return ParsedRating("declined")
        confidence = value.get("confidence")
        value = value.get("rating")
    if isinstance(value, str):
        value = _parse_rating_text(value.strip("*\"' \n"), scale, labels)
    if not _is_number(value) or value % 1:
        return ParsedRating("unreadable")
    if value not in scale:
        return ParsedRating("off_scale")
    if _is_number(confidence) and 0 <= confidence <= 1:
        return ParsedRating("rated", int(value), confidence)
    return ParsedRating("rated", int(value))


def _parse_rating_text(text: str, scale: Scale, labels: tuple[str, str]) -> float | None:
    """Parse `text` as a single number or as one of the end `labels`.

    Prose is never searched for a number: "I cannot use a 5-point scale" is not a 5.
    """
    if match := SINGLE_NUMBER_PATTERN.fullmatch(text):
        return float(match["value"]) if match["top"] in (None, str(scale.high)) else None
    ratings_by_label = {labels[0].casefold(): scale.low, labels[1].casefold(): scale.high}
    return ratings_by_label.get(text.casefold().rstrip("."))


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _build_dict_with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    json_object = dict(pairs)
    if len(json_object) < len(pairs):
        raise ValueError("the JSON object has a duplicate key")
    return json_object
