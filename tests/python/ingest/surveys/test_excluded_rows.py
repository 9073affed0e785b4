"""A survey tool's statuses and the row filter exclude rows, and each exclusion is counted."""

import random

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.surveys.definition import SurveyDefinition, read_definition
from ssr_ingest.surveys.export_file import open_export
from ssr_ingest.surveys.flags import LoadOptions


def build_rows(header, values, first_index=0):
    """Return an export with one row for each of `values`, which is also that row's text."""
    rows = [[f"r{index}", value, 3, value] for index, value in enumerate(values, first_index)]
    return [["Response ID", header, "Score", "Why"], *rows]


def open_rows(survey, rows, **options):
    path = survey.write_export(rows)
    return open_export(path, SurveyDefinition(survey="s"), LoadOptions(**options), [])


def load_texts(survey, rows, flags=""):
    return [text for _, text in survey.load_export(rows, f"{FIRST_LOAD_FLAGS} {flags}")]


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("Status", ["Complete", "Partial", "Disqualified"], {"disqualified": 1}),
        ("Status", ["Disqualified", "DISQUALIFIED"], {"disqualified": 2}),
        ("Status", ["Completed", "On hold", "Screen-out (age)"], {"screened out": 1}),
        ("responseStatus", ["completed", "quota_full", "spam"], {"over quota": 1, "spam": 1}),
        (
            "Disposition",
            ["Qualified", "Overquota", "Terminated"],
            {"over quota": 1, "terminated": 1},
        ),
        ("Survey status", ["Completed", "Preview"], {"preview": 1}),
        ("Q_TerminateFlag", ["", "Screened", "QuotaMet"], {"screened out": 1, "over quota": 1}),
        ("Screened out", ["No", "Yes", ""], {"screened out": 1}),
        ("Status", ["Abgeschlossen", "Disqualifiziert"], {"disqualified": 1}),
    ],
)
def test_tool_statuses_are_excluded_with_their_reason(survey, header, values, expected):
    assert open_rows(survey, build_rows(header, values)).exclusions == expected


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Status", ["Single", "Married"]),
        ("Status", ["1", "2", "8"]),
        ("Status", ["Active", "Terminated"]),
        ("Status", ["Terminated"]),
        ("Status", ["Full licence", "Learner", "Disqualified"]),
        ("Status?", ["Complete", "Disqualified"]),
        ("Race status", ["Completed", "Disqualified"]),
    ],
)
def test_question_about_a_status_excludes_no_row(survey, header, values):
    assert load_texts(survey, build_rows(header, values)) == values


def test_ambiguous_status_column_is_reported_with_a_filter(survey):
    load_texts(survey, build_rows("Panel status", ["Accepted", "Screened out"]))
    assert "--where 'Panel status!=Screened out'" in survey.notes


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--where Status=Complete --where Status=Disqualified", ["Complete", "Disqualified"]),
        ("--where Status!=Partial", ["Complete"]),
    ],
)
def test_only_an_equality_condition_overrides_a_status(survey, flags, expected):
    rows = build_rows("Status", ["Complete", "Partial", "Disqualified"])
    assert load_texts(survey, rows, flags) == expected


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--where site=LEEDS", ["Leeds"]),
        ("--where 'Site = Leeds' --where 2=York", ["Leeds", "York"]),
        ("--where Site!=Leeds --where Site!=", ["York", "a=b", "7.0"]),
        ("--where Site=a=b", ["a=b"]),
        ("--where Site=7", ["7.0"]),
        ("--where Site=Leeds --where Site=York --where 'Response ID!=r0'", ["York"]),
    ],
)
def test_filter_selects_rows(survey, flags, expected):
    rows = build_rows("Site", ["Leeds", "York", "", "a=b", "7.0"])
    assert load_texts(survey, rows, flags) == expected


@pytest.mark.parametrize(
    ("later_flags", "expected"),
    [
        ("", ["Leeds", "Leeds"]),
        ("--where Site=Hull", ["Leeds", "Hull"]),
        ("--where none", ["Leeds", "Leeds", "Hull"]),
    ],
)
def test_stored_filter_applies_until_it_is_replaced_or_cleared(survey, later_flags, expected):
    load_texts(survey, build_rows("Site", ["Leeds", "York"]), "--where 2=Leeds")
    assert load_texts(survey, build_rows("Site", ["Leeds", "Hull"], 2), later_flags) == expected


def test_filter_survives_a_yaml_round_trip(survey):
    load_texts(survey, build_rows("Site (1 = new)", ["null", "1"]), "--where 2!=null")
    path = survey.write_export(survey.definition.to_yaml().encode(), "s.yml")
    assert read_definition(path).where == ["Site (1 = new)!=null"]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("Site=Leads", r"Its values are: 'Leeds' \(2\), 'York' \(1\)"),
        ("Site!=Yrok", "Its values are"),
        ("Town=Leeds", "does not name exactly one column"),
        ("Site", "Write it like COLUMN=VALUE"),
    ],
)
def test_invalid_condition_is_rejected(survey, condition, message):
    rows = build_rows("Site", ["Leeds", "York", "Leeds"])
    survey.expect_validation_error(rows, f"{FIRST_LOAD_FLAGS} --where {condition}", match=message)


def test_stored_filter_that_excludes_every_row_lists_the_values(survey):
    load_texts(survey, build_rows("Site", ["Leeds"]), "--where Site=Leeds")
    load_texts(survey, build_rows("Site", ["LDS"], 1), "--where Site=Leeds")
    assert "No row meets the filter on 'Site'. Its values are: 'LDS' (1)." in survey.notes


def test_file_without_the_filter_column_is_rejected_with_a_fix(survey):
    load_texts(survey, build_rows("Site", ["Leeds"]), "--where Site=Leeds")
    fixes = survey.expect_validation_error(build_rows("Town", ["York"], 1), match="Site=Leeds")
    assert survey.apply_suggested_fix(fixes) == [(3, "Leeds"), (3, "York")]


@pytest.mark.parametrize("seed", range(10))
def test_condition_and_its_negation_partition_the_rows(survey, seed):
    generator = random.Random(seed)
    values = ["".join(generator.choices("aB=!é,1", k=2)).lstrip("=") for _ in range(20)]
    rows = build_rows("Site (1 = new)", values)
    equal, unequal = (
        open_rows(survey, rows, where=(f"Site (1 = new){operator}{values[0]}",))
        for operator in ("=", "!=")
    )
    assert len(equal.table.rows) == unequal.exclusions["filtered"] == values.count(values[0])
