import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.json_objects import iter_object_rows
from ssr_ingest.formats.table import format_cell

RECORDS = [
    {"id": 1, "review": {"stars": 5, "body": {"en": "Quick delivery"}}},
    {"id": 2, "review": {"stars": 1, "body": {"en": "Box was crushed"}}},
]
NESTED_FLAGS = "--text review.body.en --reference review.stars --family satisfaction"
EXPECTED_ROWS = [(5, "Quick delivery"), (1, "Box was crushed")]
LINES = "\n".join(map(json.dumps, RECORDS))
KEYS = st.text("abc", min_size=1, max_size=2)
OBJECTS = st.dictionaries(
    KEYS, st.recursive(st.integers() | st.none(), lambda inner: st.dictionaries(KEYS, inner))
)


def convert_objects(*objects):
    return [cells for _, cells in iter_object_rows(Path("a.json"), enumerate(objects, 1))]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param("a.jsonl", LINES, id="lines"),
        pytest.param("a.json", LINES, id="lines_named_json"),
        pytest.param("a.json", json.dumps(RECORDS, indent=1), id="array"),
        pytest.param("a.json", json.dumps({"next": None, "items": RECORDS}), id="wrapper"),
        pytest.param("a.json", json.dumps({"data": {"items": RECORDS}}), id="nested_wrapper"),
        pytest.param("a.json", json.dumps({"s": {"f": [{}]}, "data": RECORDS}), id="schema"),
    ],
)
def test_nested_objects_become_dotted_columns(survey, name, text):
    assert survey.load_export(text.encode(), NESTED_FLAGS, name=name) == EXPECTED_ROWS


def test_parquet_structs_become_dotted_columns(survey):
    path = survey.directory / "a.parquet"
    pq.write_table(pa.Table.from_pylist(RECORDS), path)
    assert survey.load_export(path, NESTED_FLAGS) == EXPECTED_ROWS


@given(st.lists(OBJECTS, max_size=4))
def test_every_number_is_in_the_column_that_its_keys_name(objects):
    header, *rows = convert_objects(*objects)
    for json_object, cells in zip(objects, rows, strict=True):
        number_cells = {
            name: cell for name, cell in zip(header, cells, strict=True) if cell not in ("", "{}")
        }
        expected, pending = {}, list(json_object.items())
        for name, value in pending:
            if isinstance(value, dict):
                pending += [(f"{name}.{key}", child) for key, child in value.items()]
            elif value is not None:
                expected[name] = str(value)
        assert number_cells == expected


def test_flat_values_keep_their_cells():
    record = {"a": ["x", "é"], "b": True, "c": 2.0, "d": None, "e": {}, "f.g": 0}
    assert convert_objects(record) == [list(record), ['["x", "é"]', "true", "2", "", "{}", "0"]]


@pytest.mark.parametrize("empty_value", [None, "", {}, []])
def test_absent_nested_object_adds_no_column(empty_value):
    assert convert_objects({"a": empty_value}, {"a": {"b": 1}}) == [["a.b"], [""], ["1"]]


def test_key_that_equals_a_dotted_name_is_rejected():
    with pytest.raises(SsrError, match=r"'a\.b' is both"):
        convert_objects({"a.b": 1, "a": {"b": 2}})


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "several arrays of objects: 'a', 'b'"),
        ('{"version": 2}', "no array of objects"),
        ('[{"x": 1}, 7]', "element 2"),
        ('[{"x": 1}, {"x"', "not valid JSON.*line"),
    ],
)
def test_json_file_that_is_not_one_table_is_rejected(survey, text, expected_message):
    survey.expect_validation_error(text, FIRST_LOAD_FLAGS, match=expected_message, name="a.json")


def test_array_in_a_json_lines_file_gets_an_error_with_the_right_suffix(survey):
    text = json.dumps(RECORDS)
    survey.expect_validation_error(text, NESTED_FLAGS, match=r"end in \.json\.", name="a.jsonl")


def test_note_names_the_unread_keys_of_a_wrapper(survey):
    survey.load_export(json.dumps({"next": 2, "items": RECORDS}), NESTED_FLAGS, name="a.json")
    assert "read from 'items'. Keys that are not read: 'next'." in survey.notes


def test_note_names_a_column_that_has_arrays_of_objects(survey):
    text = json.dumps({"Score": 3, "Why": "Fair", "events": [{"at": 1}]})
    survey.load_export(text, FIRST_LOAD_FLAGS, name="a.jsonl")
    assert "JSON text, unsplit: 'events'" in survey.notes


def test_definition_that_names_a_whole_object_gets_an_error_with_the_dotted_names(survey):
    survey.load_export("id,review / 7,Fine", "--text review --family satisfaction")
    survey.expect_validation_error(
        LINES, match=r"(?s)lacks columns .*'review'.*review\.body\.en", name="a.jsonl"
    )


@pytest.mark.parametrize(
    ("escaped_text", "expected"),
    [
        (r"Yay \ud83c\udf89", "Yay 🎉"),
        (r"Yay \ud83c", "Yay �"),
        (r"\udf89 yay", "� yay"),
        (r"\ud83cYay \ud83c\ud83c\udf89", "�Yay �🎉"),
    ],
)
def test_unpaired_surrogate_becomes_the_replacement_character(survey, escaped_text, expected):
    text = f'{{"Score": 5, "Why": "{escaped_text}", "\\ud83c": ["\\ud83c"]}}'
    assert survey.load_export(text, FIRST_LOAD_FLAGS, name="a.jsonl") == [(5, expected)]


@given(st.text(st.characters(categories=["Cs", "Ll"])))
def test_every_cell_can_be_encoded_as_utf8(text):
    cell = format_cell(text)
    assert cell.encode(errors="replace").decode() == cell
