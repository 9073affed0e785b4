import pytest

from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.loading.inbox import list_inbox_entries


@pytest.mark.parametrize(
    ("expected_names", "ignored_names"),
    [
        (["responses.csv"], ["responses.json"]),
        (["responses.csv"], ["labels.json", "questions.json"]),
        (["questions.csv", "responses.csv"], ["questions.ods", "responses.xls"]),
        (["questions.csv", "responses.json"], []),
        (["questions.json", "responses.json"], []),
        (["questions.ods", "responses.csv"], []),
    ],
)
def test_batch_ignores_only_the_files_that_accompany_its_tables(
    tmp_path, expected_names, ignored_names
):
    for name in [*expected_names, *ignored_names, "manifest.json"]:
        (tmp_path / name).touch()
    batch = find_batch(tmp_path)
    assert [path.name for path in batch.files.values()] == expected_names
    assert [path.name for path in batch.ignored_files] == ignored_names


def test_json_file_at_the_top_of_the_inbox_is_not_an_entry(tmp_path):
    (tmp_path / "manifest.json").touch()
    assert list_inbox_entries(tmp_path) == []
