"""Convert a clone of the paper's repository to a batch."""

import shutil

import pytest

from helpers.support import SHARED_DIR, requires_shared_data, run_ssr
from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.errors import SsrError
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.replication import tables

PAPER_CLONE = SHARED_DIR / "paper_original"


@requires_shared_data
def test_a_replay_loads_the_same_rows_as_the_papers_tables(warehouse, tmp_path):
    tables.write_paper_batch(PAPER_CLONE, tmp_path)
    for survey, directory in [("replayed", tmp_path), ("tables", SHARED_DIR / "paper")]:
        load_batch(warehouse, find_batch(directory, survey))
    columns = (
        "columns(lambda name: name not in ('survey_id', 'row_key') and name not like '%batch_id')"
    )
    queries = [
        f"select {columns} from raw.{table} where survey_id = ? order by all"
        for table in ("questions", "responses", "recorded_ratings", "recorded_similarities")
    ]
    # The formal anchors are printed in the paper, and are not in the clone.
    queries.append(
        "select target, statement from raw.anchors, unnest(statements) as t(statement) "
        "where survey_id = ? and statement.anchor_set <> 'formal' order by all"
    )
    for query in queries:
        replayed = warehouse.execute(query, ["replayed"]).fetchall()
        assert replayed == warehouse.execute(query, ["tables"]).fetchall() != []


@requires_shared_data
@pytest.mark.parametrize(
    ("relative_path", "old_text", "new_text"),
    [
        (f"data/results/{tables.CROSS_MODEL_RESULTS}.json", '"gptRatings"', '"ratings"'),
        (f"data/results/{tables.GENERATED_RESULTS}.json", "{", ""),
        (tables.CASES_PATH, "expected: 1,", "expected: launch(),"),
    ],
)
def test_a_changed_file_is_named_and_nothing_is_written(
    tmp_path, relative_path, old_text, new_text
):
    clone = shutil.copytree(PAPER_CLONE, tmp_path / "clone", copy_function=shutil.copyfile)
    (clone / relative_path).write_text(
        (PAPER_CLONE / relative_path).read_text("utf-8").replace(old_text, new_text, 1), "utf-8"
    )
    with pytest.raises(SsrError, match=f"{relative_path} is not as the authors published it"):
        tables.write_paper_batch(clone, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_another_directory_is_rejected_with_the_url_to_clone(tmp_path):
    result = run_ssr(tmp_path / "state", "replay", tmp_path, expect_success=False)
    assert "Name a clone of github.com/Lalitronico/ssr-replication" in result.stderr
