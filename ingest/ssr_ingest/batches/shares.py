"""Parse a table of population shares: quotas for a panel, or targets for raking."""

from collections import defaultdict
from pathlib import Path

from ssr_ingest.batches import cells
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.registry import read_table
from ssr_ingest.formats.table import normalize_column_name


def read_shares(path: Path) -> dict[str, dict[str, float]]:
    """Return the share of each value by attribute, normalized to sum to 1 per attribute.

    The `share` column may contain proportions, percentages or counts.
    """
    table = read_table(path, ["attribute", "value", "share"])
    attributes = table.parse_column(
        "attribute", lambda cell: normalize_column_name(cells.parse_required(cell))
    )
    values = table.parse_column("value", cells.parse_required)
    parse_amount = cells.make_weight_parser(table.get_cells("share"))
    amounts = table.parse_column(
        "share", lambda cell: parse_amount(cells.parse_required(cell).removesuffix("%").strip())
    )
    amounts_by_attribute: dict[str, dict[str, float]] = defaultdict(dict)
    for index in table.find_distinct_indexes(zip(attributes, values, strict=True), "the share of"):
        amounts_by_attribute[attributes[index]][values[index]] = amounts[index]
    totals = {name: sum(by_value.values()) for name, by_value in amounts_by_attribute.items()}
    if not totals or not all(totals.values()):
        raise SsrError(f"{path}: each attribute needs a share above 0.")
    return {
        name: {value: amount / totals[name] for value, amount in by_value.items()}
        for name, by_value in amounts_by_attribute.items()
    }
