"""Parse anchors.csv: user-defined anchor statements for a family or for one question."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ssr_ingest.batches import cells
from ssr_ingest.batches.questions import MAX_SCALE_POINTS
from ssr_ingest.formats.registry import read_table
from ssr_ingest.formats.table import Table


def read_anchors(path: Path) -> list[dict[str, Any]]:
    """Return one raw.anchors row per family or question. Points are renumbered from 1."""
    table = read_table(path, ["point", "text"])
    targets = table.parse_column("family", _parse_target, table.get_cells("question_id"))
    set_names = [name or "custom" for name in table.get_cells("anchor_set")]
    point_counts = table.parse_column("scale_points", cells.parse_integer)
    points = table.parse_column("point", _parse_point)
    texts = table.parse_column("text", cells.parse_required)

    indexes_by_set = defaultdict(list)
    keys = zip(targets, set_names, point_counts, points, strict=True)
    for index in table.find_distinct_indexes(keys, "anchor"):
        indexes_by_set[targets[index], set_names[index], point_counts[index]].append(index)

    rows: dict[tuple[str, str], dict[str, Any]] = {}
    set_positions = {name: position for position, name in enumerate(dict.fromkeys(set_names), 1)}
    for ((origin, target), set_name, point_count), indexes in indexes_by_set.items():
        indexes.sort(key=lambda index: points[index])
        _validate_anchor_set(table, indexes, [points[index] for index in indexes], point_count)
        row = rows.setdefault(
            (origin, target),
            {
                "origin": origin,
                "target": target,
                "statements": [],
                "source_row": table.row_numbers[indexes[0]],
            },
        )
        row["statements"] += [
            {
                "anchor_set": set_name,
                "set_position": set_positions[set_name],
                "scale_points": len(indexes),
                "point": point,
                "text": texts[index],
            }
            for point, index in enumerate(indexes, 1)
        ]
    return list(rows.values())


def _parse_target(family: str, question_id: str) -> tuple[str, str]:
    """Return the `origin` and `target` columns of raw.anchors. `question_id` takes precedence."""
    if question_id:
        return "own_question", question_id
    if not (name := cells.parse_keyword(family)):
        raise ValueError("is empty. Each anchor needs a family or a question_id.")
    return "own_family", name


def _parse_point(cell: str) -> int:
    point = cells.parse_integer(cell)
    if point is None:
        raise ValueError("is empty.")
    return point


def _validate_anchor_set(
    table: Table, indexes: list[int], points: list[int], declared_point_count: int | None
) -> None:
    """Raise SsrError unless the rows at `indexes` have consecutive `points` and distinct texts."""
    is_consecutive = points[-1] - points[0] + 1 == len(points)
    if not is_consecutive or declared_point_count not in (None, len(points)):
        raise table.make_row_error(
            indexes[0], f"this anchor set has the points {points}. It needs one anchor per point."
        )
    if not 2 <= len(points) <= MAX_SCALE_POINTS:
        raise table.make_row_error(
            indexes[0], f"an anchor set needs 2 to {MAX_SCALE_POINTS} points."
        )
    texts = [table.rows[index][table.header.index("text")].casefold() for index in indexes]
    if len(set(texts)) < len(texts):
        raise table.make_row_error(indexes[0], "two points of this anchor set have the same text.")
