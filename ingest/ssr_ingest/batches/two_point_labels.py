"""Recognize the labels of a two-point rating, such as Bad and Good."""

from collections.abc import Set

# Normalized labels, the lower first. Used alone, each pair is a whole scale.
TWO_POINT_SCALES = [
    tuple(pair.split("|"))
    for pair in (
        *("bad|good", "no|yes", "n|y", "false|true", "negative|positive", "dislike|like"),
        *("disliked|liked", "down|up", "downvote|upvote", "fail|pass", "sad|happy"),
        *("thumbs down|thumbs up", "thumb down|thumb up", "thumbsdown|thumbsup"),
        *("👎|👍", "🙁|🙂", "☹|🙂", "😞|😊", "❌|✅"),
        *("nein|ja", "nee|ja", "nej|ja", "non|oui", "no|sí", "no|si", "no|sì", "não|sim"),
        *("schlecht|gut", "mauvais|bon", "malo|bueno", "mala|buena", "ruim|bom"),
        *("いいえ|はい", "否|是", "нет|да"),
    )
]
NEGATION_PREFIXES = ("not ", "un", "dis", "in", "would not ", "nicht ", "no ")

type LabelPair = tuple[str, ...]


def find_label_pair(labels: Set[str]) -> LabelPair | None:
    """Return the only pair of opposites among the normalized `labels`, the lower first."""
    pairs = {pair for pair in TWO_POINT_SCALES if labels >= {*pair}}
    pairs |= {
        (prefix + label, label)
        for label in labels
        for prefix in NEGATION_PREFIXES
        if prefix + label in labels
    }
    return pairs.pop() if len(pairs) == 1 else None


def list_two_point_scales(labels: Set[str]) -> list[LabelPair]:
    """Return the pair among the normalized `labels`, or else the scales that contain them all."""
    if label_pair := find_label_pair(labels):
        return [label_pair]
    return [pair for pair in TWO_POINT_SCALES if labels and labels <= {*pair}]
