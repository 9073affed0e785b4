"""Load themes.csv, theme_labels.csv and unscored questions."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch, make_responses
from ssr_ingest.batches.themes import read_codebooks
from ssr_ingest.erasure.raw_tables import erase_batch
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.csv_output import write_csv
from ssr_ingest.theme_discovery.theme_store import fetch_current_themes

UNSCORED_QUESTION = {"question_id": "q2", "text": "What could we improve?", "family": "None"}
EXPORT_ROWS = [
    ["Score", "Why?", "What could we improve?"],
    *([day % 5 + 1, f"It was fine on day {day}", f"More of thing {day}"] for day in range(20)),
]


@pytest.fixture
def load_tables(warehouse, tmp_path):
    """Load a survey with three responses, and return a function that loads a further batch."""

    def load_named_batch(name, **tables):
        return load_test_batch(warehouse, tmp_path / name, **tables)

    load_named_batch(
        "first", questions=[*QUESTIONS, UNSCORED_QUESTION], responses=make_responses("a", "b", "c")
    )
    return load_named_batch


def fetch_theme_names(warehouse):
    return [
        [theme["theme"] for theme in fetch_current_themes(warehouse, "s", question_id)]
        for question_id in ("q1", "q2")
    ]


def make_labels(*pairs):
    return [{"response_id": response_id, "theme": theme} for response_id, theme in pairs]


@given(st.lists(st.text("aZé=+-@'\",;{%} ", min_size=1).map(lambda name: f"{name}x"), min_size=1))
def test_codebook_round_trips_through_csv(names):
    names = [" ".join(name.lstrip("' ").split()) for name in names]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "themes.csv"
        write_csv(path, [{"theme": name, "keywords": "Car  park; bus,"} for name in names])
        (codebook,) = read_codebooks(path, {})
    expected_names = list(dict.fromkeys(map(str.lower, names)))
    assert [theme["theme"].lower() for theme in codebook["themes"]] == expected_names
    assert codebook["themes"][0]["keywords"] == ["car park", "bus"]


def test_codebook_replaces_only_the_codebooks_of_its_questions(warehouse, load_tables):
    load_tables("a", themes=[{"theme": "All"}, {"theme": "Custom", "question_id": "q2"}])
    assert fetch_theme_names(warehouse) == [["All"], ["All", "Custom"]]
    load_tables("b", themes=[{"theme": "New", "question_id": "q2"}])
    assert fetch_theme_names(warehouse) == [["All"], ["New"]]


def test_erasing_a_batch_restores_the_previous_codebook(warehouse, load_tables):
    load_tables("a", themes=[{"theme": "All"}, {"theme": "Custom", "question_id": "q2"}])
    load_tables("b", themes=[{"theme": "New", "question_id": "q2"}])
    erase_batch(warehouse, 3)
    assert fetch_theme_names(warehouse) == [["All"], ["All", "Custom"]]


@pytest.fixture
def theme_labels(load_tables):
    load_tables("a", theme_labels=make_labels((1, "Food"), (1, "Bus"), (2, "food")))
    load_tables("b", theme_labels=make_labels((1, "BUS"), (3, "")))


def test_later_labels_replace_the_earlier_labels_of_a_response(warehouse, theme_labels):
    themes_by_response = {
        row["response_id"]: row["themes"] for row in fetch_current_rows(warehouse, "theme_labels")
    }
    assert themes_by_response == {"1": ["Bus"], "2": ["Food"], "3": []}


def test_labels_define_the_codebook_of_a_question_that_has_none(warehouse, theme_labels):
    assert fetch_theme_names(warehouse) == [["Bus", "Food"], []]


def test_labelled_theme_missing_from_a_new_codebook_is_reported(load_tables, theme_labels):
    result = load_tables("c", themes=[{"theme": "Bus"}, {"theme": "Meals"}])
    assert "the codebook lacks: Food." in result.notes[-1]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"themes": [{"theme": "", "description": "x"}]}, "row 2: theme is empty"),
        ({"themes": [{"theme": "```"}]}, "no letter or digit"),
        ({"themes": [{"theme": "A", "question_id": "q9"}]}, "questions are q1, q2"),
        ({"themes": [{"theme": "A", "keywords": "24/7"}]}, "two letters in a row"),
        ({"themes": [{"theme": f"T{index}"} for index in range(201)]}, "limit of 200 themes"),
        ({"themes": [{"theme": "A"}], "theme_labels": make_labels((1, "B"))}, "row 2: .* are: A"),
        ({"theme_labels": make_labels((9, "A"))}, "not a response of this survey"),
        ({"theme_labels": make_labels((1, ""))}, "gives no answer a theme"),
    ],
)
def test_invalid_file_is_rejected_and_stores_no_theme(warehouse, load_tables, tables, message):
    with pytest.raises(SsrError, match=message):
        load_tables("invalid", **tables)
    assert fetch_theme_names(warehouse) == [[], []]


def test_question_that_asks_for_topics_is_suggested_as_unscored(survey):
    fixes = survey.expect_validation_error(EXPORT_ROWS, match="say which column")
    survey.run_command(fixes["For example"].replace("FAMILY", "ease"))
    assert [question.family for question in survey.definition.questions] == ["ease", "none"]


def test_unscored_question_rejects_a_reference_column(survey):
    survey.expect_validation_error(
        EXPORT_ROWS, "--text 3 --reference 1 --family none", match="takes no --reference"
    )
