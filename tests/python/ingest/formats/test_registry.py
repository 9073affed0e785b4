import inspect
from zipfile import ZipFile

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.formats.registry import PARSER_MODULES, import_parser


@pytest.mark.parametrize("suffix", PARSER_MODULES)
def test_every_registered_parser_imports_and_defines_read_rows(suffix):
    parameters = inspect.signature(import_parser(suffix).read_rows).parameters
    assert list(parameters) == ["path", "expected_columns"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_note_names_the_last_row_of_a_file_without_a_final_line_end(survey, encoding):
    survey.load_export("Score,Why\n5,Kind\n2,Too sl".encode(encoding), FIRST_LOAD_FLAGS)
    assert "no final line end, so its last row, row 3, may be truncated" in survey.notes


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b"Score,Why\n5,Kind\n"),
        ("a.csv", b"Score,Why\r5,Kind\r"),
        ("a.csv", b'Score,Why\n5,"Kind"'),
        ("a.jsonl", b'{"Score": 5, "Why": "Kind"}'),
    ],
)
def test_file_that_cannot_be_truncated_gets_no_note(survey, name, content):
    survey.load_export(content, FIRST_LOAD_FLAGS, name=name)
    assert "truncated" not in survey.notes


def test_zipped_table_gets_no_truncation_note(survey):
    with ZipFile(path := survey.directory / "a.zip", "w") as archive:
        archive.writestr("a.csv", "Score,Why\n5,Kind")
    survey.load_export(path, FIRST_LOAD_FLAGS)
    assert "truncated" not in survey.notes


def test_zipped_table_is_read_in_preference_to_its_json_metadata(survey):
    with ZipFile(path := survey.directory / "a.zip", "w") as archive:
        archive.writestr("meta.json", "{}")
        archive.writestr("a.csv", "Score,Why\n5,Kind\n")
    assert survey.load_export(path, FIRST_LOAD_FLAGS) == [(5, "Kind")]
