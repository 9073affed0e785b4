"""Load the population shares that a survey's weights are raked to."""

import json
import re
import unicodedata
from pathlib import Path

from ssr_ingest.batches.shares import read_shares
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.writer import BatchWriter

MAX_LISTED_VALUES = 12
ATTRIBUTE_VALUES_SQL = """
    select entry.key, list(distinct entry.value order by entry.value)
    from raw.responses, unnest(map_entries(attributes::map(varchar, varchar))) as entries(entry)
    where survey_id = ? and replaced_in is null
    group by entry.key
"""


def load_targets(writer: BatchWriter, path: Path) -> None:
    """Store the shares in `path`, with each value spelled as the survey's responses spell it."""
    shares = read_shares(path)
    values_by_name = dict(
        writer.connection.execute(ATTRIBUTE_VALUES_SQL, [writer.survey_id]).fetchall()
    )
    if unknown_names := sorted(shares.keys() - values_by_name.keys()):
        raise SsrError(
            f"{path}: the responses have no column {unknown_names[0]!r}. "
            f"Their attributes are: {', '.join(sorted(values_by_name or ['none']))}."
        )
    matched_shares: dict[str, dict[str, float]] = {}
    for name, targets in shares.items():
        matched_shares[name] = {}
        for target, share in targets.items():
            value = _match_value(path, name, target, values_by_name[name], writer.result.notes)
            matched_shares[name][value] = matched_shares[name].get(value, 0) + share
    writer.write_rows("targets", {"shares": [json.dumps(matched_shares)], "source_row": [1]})


def _match_value(path: Path, name: str, target: str, values: list[str], notes: list[str]) -> str:
    if any(value.lower() == target.lower() for value in values):
        return target
    matches = {value.lower(): value for value in values if _fold(value) == _fold(target)}
    if len(matches) > 1:
        choices = " or ".join(map(repr, matches.values()))
        raise SsrError(
            f"{path}: the {name} target {target!r} could be {choices}. Write one of them."
        )
    if matches:
        (value,) = matches.values()
        notes.append(f"The {name} target {target!r} is applied to the responses' {value!r}.")
        return value
    listed = ", ".join(map(repr, values[:MAX_LISTED_VALUES]))
    notes.append(
        f"The {name} target {target!r} matches no response. Their values include {listed}."
    )
    return target


def _fold(value: str) -> str:
    """Remove the differences that retyping causes: case, accents, spaces, dashes and quotes."""
    letters = [c for c in unicodedata.normalize("NFKD", value) if not unicodedata.combining(c)]
    text = re.sub(r"[\u2010-\u2015\u2212]|(?<=\d) ?to ?(?=\d)", "-", "".join(letters).casefold())
    return re.sub(r"[\s'\u2019]", "", text)
