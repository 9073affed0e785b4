from collections import defaultdict

from ssr_ingest.anchors.resolution import list_built_in_families
from ssr_ingest.config.project import read_seed


def test_there_are_at_least_sixteen_families():
    assert len(list_built_in_families()) >= 16


def test_statements_are_unique():
    texts = [row["text"] for row in read_seed("anchor_statements")]
    assert len(set(texts)) == len(texts)


def test_every_anchor_set_has_one_statement_per_point():
    points_by_set = defaultdict(list)
    for row in read_seed("anchor_statements"):
        points_by_set[row["anchor_set"], row["family"]].append(int(row["point"]))
    for (_, family), points in points_by_set.items():
        point_count = 11 if family == "nps" else 5
        assert sorted(points) == list(range(1, point_count + 1))
