"""A training example, and helpers that build its target distribution."""

import csv
import random
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ssr_ingest.config.project import read_seed
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt

HELD_OUT_ONE_IN = 16
LEVELS = np.arange(5)
UNIFORM = (0.2,) * 5
FAMILIES = {
    row["family"]: QuestionPrompt(row["question"], row["low_label"], row["high_label"])
    for row in read_seed("families")
}
type Distribution = tuple[float, ...]


@dataclass(frozen=True)
class Example:
    prompt: QuestionPrompt
    text: str
    # The target probability of each of the five levels.
    distribution: Distribution
    abstention_class: str = "answer"
    is_held_out: bool = False

    @property
    def key(self) -> str:
        return "\n".join([*self.prompt, self.text])

    def reverse_scale(self) -> Example:
        question, low, high = self.prompt
        return replace(
            self, prompt=QuestionPrompt(question, high, low), distribution=self.distribution[::-1]
        )


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows))


def is_held_out(topic: str, one_in: int = HELD_OUT_ONE_IN) -> bool:
    return zlib.crc32(topic.encode()) % one_in == 0


def create_rng(*keys: str) -> random.Random:
    """Create a generator seeded by `keys`, so that other examples do not affect this one."""
    return random.Random("\n".join(keys))


def discretize_normal(level: float, standard_deviation: float) -> Distribution:
    """Return a normal distribution over the five zero-based levels, centred on `level`."""
    weights = np.exp(-0.5 * ((LEVELS - level) / standard_deviation) ** 2)
    return tuple((weights / weights.sum()).tolist())


def smooth_ratings(ratings: Iterable[int], standard_deviation: float = 0.36) -> Distribution:
    """Return the kernel-smoothed distribution of `ratings`, which run from 1 to 5."""
    return tuple(
        np.mean(
            [discretize_normal(rating - 1, standard_deviation) for rating in ratings], axis=0
        ).tolist()
    )
