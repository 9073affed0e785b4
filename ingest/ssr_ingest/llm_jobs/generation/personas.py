"""The personas of synthetic respondents: built in, read from a file, or sampled to quotas."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from ssr_ingest.batches import cells
from ssr_ingest.config.project import get_seed_path
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.registry import read_table


@dataclass(frozen=True)
class Persona:
    """One synthetic respondent. Its `attributes` become columns of responses.csv."""

    name: str
    description: str = ""
    style: str = ""
    attributes: dict[str, str] = field(default_factory=dict)

    def build_profile(self) -> dict[str, str]:
        """Return the non-empty fields that describe the persona in a prompt."""
        profile = {"about_you": self.description, **self.attributes, "how_you_write": self.style}
        return {name: value for name, value in profile.items() if value}


def read_personas(path: Path | None = None) -> list[Persona]:
    """Read the personas in `path`, or the built-in personas if it is None."""
    table = read_table(path or get_seed_path("personas"), ["persona"])
    names = table.parse_column("persona", cells.parse_required)
    if not names:
        raise SsrError(f"{path} has a header but no personas.")
    personas = []
    for index in table.find_distinct_indexes(names, "persona"):
        values = table.rows[index]
        row = {column: value for column, value in zip(table.header, values, strict=True) if column}
        name, description, style = (
            row.pop("persona"),
            row.pop("description", ""),
            row.pop("style", ""),
        )
        personas.append(Persona(name, description, style, attributes=row))
    return personas


def sample_personas(quotas: dict[str, dict[str, float]], count: int, seed: int) -> list[Persona]:
    """Sample `count` personas to match `quotas`, the share of each value of each attribute.

    Attributes are assigned independently, each as close to its quotas as `count` allows.
    """
    rng = random.Random(seed)
    styles = [persona.style for persona in read_personas()]
    columns = {}
    for attribute, shares in ({"style": dict.fromkeys(styles, 1.0)} | quotas).items():
        columns[attribute] = _apportion_values(shares, count)
        rng.shuffle(columns[attribute])
    personas = []
    for index in range(count):
        attributes = {name: column[index] for name, column in columns.items()}
        style = attributes.pop("style")
        personas.append(Persona(f"p{index + 1:04d}", style=style, attributes=attributes))
    return personas


def _apportion_values(shares: dict[str, float], count: int) -> list[str]:
    """Return `count` values in proportion to `shares`, by the largest remainder method."""
    exact_counts = {value: share * count / sum(shares.values()) for value, share in shares.items()}
    values = [value for value, exact_count in exact_counts.items() for _ in range(int(exact_count))]
    by_remainder = sorted(
        exact_counts, key=lambda value: int(exact_counts[value]) - exact_counts[value]
    )
    return values + by_remainder[: count - len(values)]
