"""How load options define waves and segments, and how `int_segments_ordered` sorts them."""

import pytest

from helpers.support import QUESTIONS, make_responses, write_batch
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.storage.database import fetch_records
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.score_settings import store_score_settings
from ssr_warehouse.dbt_runner.inline import InlineProject


def fetch_segments(survey, name="wave", columns="segment_value"):
    """Return `columns` of the segments called `name`, in order. They need no embeddings."""
    project = InlineProject(survey.connection)
    query = f"""
        select {columns} from {project.ref("int_segments_ordered")}
        where segment_name = ? and is_reported order by segment_order
    """
    rows = [tuple(row.values()) for row in fetch_records(survey.connection, query, [name])]
    return [row[0] if len(row) == 1 else row for row in rows]


def write_survey_batch(survey, flags="", name="a", **columns):
    """Write a batch with `columns`, and return the arguments of `load_export`."""
    row_count = len(next(iter(columns.values())))
    rows = make_responses(*["Fine"] * row_count, start=100 * ord(name))
    rows = [
        row | {key: values[index] for key, values in columns.items()}
        for index, row in enumerate(rows)
    ]
    return write_batch(survey.directory / name, questions=QUESTIONS, responses=rows), flags


WAVE_ORDERS = [
    "Jan|Feb|Mar|Apr",
    "November|December|January",
    "Dec 2026|Jan 2027|February 2027",
    "Nov-26|Dec-26|Jan-27",
    "März 2026|Mai 2026|Okt 2026",
    "2026-9|2026-10|2027-1",
    "12/2026|1/2027|2/2027",
    "Q4 2026|Q1 2027|Q2 2027",
    "2026 H2|2027 H1",
    "2026-W52|2027-W1|2027-W10",
    "30/11/2026|5/12/2026|2/1/2027",
    "11/30/2026|12/5/2026|1/2/2027",
    "1/11/2026|1/12/2026|1/1/2027",
    "28 Dec 2026|4 Jan 2027|11 Jan 2027",
    "Wave 2|wave 9|Wave 10",
    "2025|2026|2027",
]


def test_waves_sort_by_date_or_number_whatever_their_load_order(survey):
    for number, order in enumerate(WAVE_ORDERS):
        survey.name = f"s{number:02}"
        survey.load_export(*write_survey_batch(survey, wave=order.split("|")[::-1]))
    rows = fetch_records(
        survey.connection,
        f"""
        select string_agg(segment_value, '|' order by segment_order) as names
        from {InlineProject(survey.connection).ref("int_segments_ordered")}
        group by survey_id order by survey_id
        """,
    )
    assert [row["names"] for row in rows] == WAVE_ORDERS


def test_other_waves_sort_by_first_appearance(survey):
    survey.load_export(*write_survey_batch(survey, wave=["Pre", "Post", "pre", "Follow-up"]))
    assert fetch_segments(survey) == ["Pre", "Post", "Follow-up"]


def test_the_waves_option_overrides_the_order(survey):
    survey.load_export(*write_survey_batch(survey, wave=["Pre", "Post", "pre", "Follow-up"]))
    store_score_settings(survey.connection, "s", LoadOptions(waves="follow-up|Post"))
    assert fetch_segments(survey) == ["Follow-up", "Post", "Pre"]


def test_the_wave_option_applies_to_the_rows_that_a_file_adds(survey):
    first_export = survey.write_export("ID,Score,Why / a,5,Good")
    survey.load_export(first_export, FIRST_LOAD_FLAGS)
    survey.load_export("ID,Score,Why / a,5,Good / b,1,Bad", "--wave Autumn")
    assert fetch_segments(survey, columns="segment_value, response_count") == [
        ("batch 1", 1),
        ("Autumn", 1),
    ]
    survey.load_export(first_export, "--wave Spring")
    assert fetch_segments(survey) == ["Spring", "Autumn"]


def test_the_date_and_every_options_apply_to_stored_rows_too(survey):
    survey.load_export(
        "Timestamp,Seen,Score,Why / 2027-01-05 10:00:01,31/12/2026,5,Good", FIRST_LOAD_FLAGS
    )
    second_export = survey.write_export(
        "Timestamp,Seen,Score,Why / 2027-02-05 10:00:02,14/1/2027,1,Bad"
    )
    survey.load_export(second_export, "--date Seen --every month")
    survey.load_export("Timestamp,Seen,Score,Why / 2027-02-06 10:00:03,1/2/2027,3,Fine")
    waves = fetch_segments(survey, columns="segment_value, starts_on::varchar")
    assert waves == [
        ("2026-12", "2026-12-01"),
        ("2027-01", "2027-01-01"),
        ("2027-02", "2027-02-01"),
    ]
    assert (survey.definition.date, fetch_segments(survey, "wave_date")) == (["Timestamp"], [])
    survey.load_export(second_export, "--every week")
    assert fetch_segments(survey) == ["2026-W53", "2027-W02", "2027-W05"]
    assert len(survey.fetch_rows()) == 3


QUARTER_FLAGS = f"{FIRST_LOAD_FLAGS} --date Day --every quarter"


@pytest.mark.parametrize(
    ("rows", "message"),
    [("13/4/2027,5,Good / 4/13/2027,1,Bad", "one way"), ("2027,5,Good", "cannot be read")],
)
def test_inconsistent_or_unparsable_dates_are_rejected(survey, rows, message):
    survey.expect_validation_error(f"Day,Score,Why / {rows}", QUARTER_FLAGS, match=message)


def test_an_ambiguous_date_is_rejected_until_its_order_is_specified(survey):
    fixes = survey.expect_validation_error(
        "Day,Score,Why / 3/4/2027,5,Good", QUARTER_FLAGS, match="two ways"
    )
    survey.apply_suggested_fix(fixes, "day comes first")
    assert fetch_segments(survey) == ["2027-Q2"]


def test_a_batch_directory_is_dated_by_one_of_its_columns(survey):
    survey.load_export(*write_survey_batch(survey, **{"Visit Day": ["15.11.2026"]}))
    survey.load_export(
        *write_survey_batch(
            survey, "--date 'visit day' --every month", "b", **{"Visit Day": ["Dec 3, 2026"]}
        )
    )
    survey.load_export(*write_survey_batch(survey, "", "c", **{"Visit Day": ["2027-01-09"]}))
    assert fetch_segments(survey) == ["2026-11", "2026-12", "2027-01"]


def test_segments_keep_their_titles_and_a_missing_value_is_none(survey):
    columns = {"Which ward (2F)?": ["North", "north", "N/A", "None"], "Region": ["NA", "EMEA"] * 2}
    survey.load_export(*write_survey_batch(survey, **columns))
    wards = fetch_segments(survey, "which_ward_2f", "segment_title, segment_value, response_count")
    assert wards == [("Which ward (2F)?", "None", 1), ("Which ward (2F)?", "North", 2)]
    assert fetch_segments(survey, "region") == ["EMEA", "NA"]


@pytest.mark.parametrize("weights", [("1500", ""), ("", "1500")])
def test_weighted_and_unweighted_batches_are_mixed_only_on_request(survey, weights):
    survey.load_export(*write_survey_batch(survey, weight=weights[:1]))
    fixes = survey.expect_validation_error(
        *write_survey_batch(survey, "", "b", weight=weights[1:]), match="has (no )?weights"
    )
    assert len(survey.apply_suggested_fix(fixes)) == 2


def test_an_export_with_ratings_and_no_text_loads_and_can_be_reworded(survey):
    survey.load_export("ID,Tea,Score / a,Mint,5 / b,Kelp,1", "--reference Score --family appeal")
    fixes = survey.expect_validation_error("ID,Tea,Your score / c,Plum,3", match="lacks columns")
    assert survey.apply_suggested_fix(fixes, "is now") == [(5, ""), (1, ""), (3, "")]


def test_an_export_column_can_have_the_name_of_a_batch_column(survey):
    survey.load_export(
        "ID,Persona,Score,Why / a,Saver,5,Good", f"{FIRST_LOAD_FLAGS} --keep Persona"
    )
    assert fetch_segments(survey, "persona") == ["Saver"]
