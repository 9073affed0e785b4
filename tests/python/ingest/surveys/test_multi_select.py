"""A "select all that apply" column gives a segment per option, and is not free text."""

import random

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.surveys.multi_select import infer_separator, split_cells

KEEP_FLAGS = f"{FIRST_LOAD_FLAGS} --keep 3"
HINTED_TITLE = "Extras (tick all that apply)"
SELECTIONS = [["Bus"], ["Tram"], ["Bus", "Tram"], ["Ferry", "Tram"], ["Bus", "Ferry", "Tram"]]


def build_rows(title, cells, first_index=0):
    rows = [
        [f"r{index}", index % 5 + 1, cell, f"It took {index} minutes"]
        for index, cell in enumerate(cells, first_index)
    ]
    return [["Response ID", "Score", title, "Why"], *rows]


@pytest.fixture
def fetch_values(fetch_attributes):
    return lambda: [next(iter(attributes.values()), "") for attributes in fetch_attributes()]


@pytest.mark.parametrize("separator", [";", "; ", ",", ", ", " | ", "\n"])
def test_options_are_stored_separately(survey, fetch_values, separator):
    survey.load_export(build_rows("Modes", map(separator.join, SELECTIONS)), KEEP_FLAGS)
    assert fetch_values() == ["Bus", "Tram", *SELECTIONS[2:]]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Tram;Bus;", ["Bus", "Tram"]),
        ('["Tram", "Bus; night"]', ["Bus; night", "Tram"]),
        ("Apps (maps, tickets), Bus", ["Apps (maps, tickets)", "Bus"]),
        ("Books, films and music, Food", ["Books, films and music", "Food"]),
        ("Over 1,000 km, Bus", ["Bus", "Over 1,000 km"]),
        ("Leeds, UK,Bus", ["Bus", "Leeds, UK"]),
    ],
)
def test_separator_inside_an_option_does_not_split_it(survey, fetch_values, cell, expected):
    survey.load_export(build_rows(HINTED_TITLE, [cell]), KEEP_FLAGS)
    assert fetch_values() == [expected]


@pytest.mark.parametrize(
    "cells",
    [
        ["Leeds, UK", "York, UK", "Lyon, France", "UK", "France", "Luxembourg, Luxembourg"],
        ["Yes, often", "Yes, once", "No, never", "No"],
        ["$1,000-$2,000", "$2,000-$3,000"],
        ["1,5", "1", "5", "5,1"],
        ["Sales|North", "Sales|South", "Legal|North"],
    ],
)
def test_single_choice_with_a_separator_is_not_split(survey, fetch_values, cells):
    survey.load_export(build_rows("Group", cells * 2), KEEP_FLAGS)
    assert fetch_values() == cells * 2


@pytest.mark.parametrize("separator", [", ", "\n"])
def test_stored_separator_applies_to_a_file_too_small_to_show_it(survey, fetch_values, separator):
    survey.load_export(build_rows("Modes", map(separator.join, SELECTIONS)), KEEP_FLAGS)
    survey.load_export(build_rows("Modes", [f"Taxi{separator}Bus"], 5))
    assert fetch_values()[-1] == ["Bus", "Taxi"]


def test_separator_none_keeps_cells_whole(survey, fetch_values):
    path = survey.write_export(build_rows(HINTED_TITLE, ["Bus;Tram"]))
    survey.load_export(path, KEEP_FLAGS)
    definition = survey.definition.to_yaml().replace("separator: ;", "separator: none")
    definition_path = survey.write_export(definition.encode(), "survey.yml")
    batch = InputBatch(definition_path, survey.name, {"definition": definition_path})
    load_batch(survey.connection, batch)
    survey.load_export(path, "--keep 3")
    assert fetch_values() == ["Bus;Tram"]


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        (HINTED_TITLE, ["Late checkout", "Sea view; Extra bed", "Airport shuttle"]),
        ("Modes", ["Night bus;Old tram", "Old tram;Car ferry;Cable car", "Night bus;Car ferry"]),
        ("Modes", ['["Night bus", "Old tram"]', '["Car ferry"]', '["Cable car"]']),
    ],
)
def test_multi_select_column_is_not_suggested_as_text(survey, title, cells):
    survey.expect_validation_error(
        build_rows(title, cells), match=r"Likely text columns:\n +4  Why\nLikely rating"
    )


def test_write_in_column_of_a_multi_select_question_is_suggested_as_text(survey):
    rows = build_rows(f"{HINTED_TITLE} - Other - Text", ["A late meal", "Dog bowls, please"])
    survey.expect_validation_error(rows, match=r"Likely text columns:\n +3 ")


def test_multi_select_column_is_suggested_as_a_segment(survey):
    survey.load_export(build_rows("Modes", map(";".join, SELECTIONS)), FIRST_LOAD_FLAGS)
    assert "--keep Modes" in survey.notes


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"Stop {index}" for index in range(51)], "51 different values, over the limit of 50"),
        (["", "N/A"], "every cell is empty or a missing code"),
    ],
)
def test_kept_column_without_segments_is_reported_with_the_cause(survey, cells, message):
    survey.load_export(build_rows("Stop", cells), KEEP_FLAGS)
    assert message in survey.notes


@pytest.mark.parametrize("seed", range(20))
def test_splitting_recovers_the_selected_options(seed):
    generator = random.Random(seed)
    options = ["Bus", "e-bike", "Apps (maps, tickets)", "Over 1,000 km", "Métro", "Yes, by taxi"]
    separator = generator.choice([";", "; ", ",", ", ", "|", "\n"])
    selections = [generator.sample(options, generator.randint(1, 4)) for _ in range(60)]
    cells = list(map(separator.join, selections))
    options_by_cell = split_cells(cells, infer_separator("Modes", cells))
    assert [options_by_cell[cell] for cell in cells] == selections
