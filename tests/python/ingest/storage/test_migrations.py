"""Migrate warehouses that were written in storage format 1."""

import gzip

import pytest

from helpers.support import REPOSITORY_ROOT
from helpers.survey_loader import SurveyLoader
from ssr_ingest.storage.database import open_warehouse

COLUMNS_SQL = """
    select table_name, column_name, data_type, is_nullable from information_schema.columns
    where table_schema = 'raw' order by table_name, ordinal_position
"""
# The files that exports_format_1 was loaded from. In each, the "Secret" row was then erased.
EXPORTS = {
    "ids": "Response ID,Score,Why,Team / a,Ace,Lovely,North / b,Pants,Secret,North"
    " / c,Middling,Fine,South / d,Ace,Good,South",
    "timed": "Timestamp,Score,Why,More / 2026-03-01 09:00:11,5,Good,None"
    " / 2026-03-01 10:00:12,1,Secret,Parking / 2026-03-02 11:00:13,5,Good,Tea",
    "bare": "Score,Why / 5,Good / 1,Secret / 5,Good / 3,Fine / 2,Slow",
}
NEW_ROWS = {
    "ids": "new{},Pants,Rude,North",
    "timed": "2026-04-0{} 08:00:14,5,Good,",
    "bare": "{},Good",
}


def open_format_1_warehouse(name, directory):
    fixture_path = REPOSITORY_ROOT / "tests" / "python" / "fixtures" / f"{name}_format_1.duckdb.gz"
    (directory / "warehouse.duckdb").write_bytes(gzip.decompress(fixture_path.read_bytes()))
    return open_warehouse(directory / "warehouse.duckdb")


@pytest.mark.parametrize("name", ["warehouse", "exports"])
def test_migrated_warehouse_has_the_same_columns_as_a_new_one(name, warehouse, tmp_path):
    with open_format_1_warehouse(name, tmp_path) as connection:
        assert connection.sql(COLUMNS_SQL).fetchall() == warehouse.sql(COLUMNS_SQL).fetchall()


@pytest.mark.parametrize("name", EXPORTS)
def test_later_cumulative_exports_keep_ids_segments_and_erasures(name, tmp_path):
    with open_format_1_warehouse("exports", tmp_path) as connection:
        survey, export = SurveyLoader(connection, tmp_path, name=name), EXPORTS[name]
        columns = "question_id, response_id, text, reference_rating, attributes"
        rows_before, question_count = survey.fetch_rows(columns), len(survey.definition.questions)
        for number in (5, 4):
            export += " / " + NEW_ROWS[name].format(number)
            survey.load_export(export)
            assert survey.load_result.changed_count == question_count
            assert survey.load_result.row_counts.erased_row_count == 1
        rows_after = survey.fetch_rows(columns)
        assert (rows_after[: len(rows_before)], len(rows_after)) == (
            rows_before,
            len(rows_before) + 2 * question_count,
        )
        assert rows_after[-1][-1] == ('{"team": "North"}' if name == "ids" else "{}")


def test_later_incremental_export_loads_every_row(tmp_path):
    with open_format_1_warehouse("exports", tmp_path) as connection:
        survey = SurveyLoader(connection, tmp_path, name="timed")
        rows = survey.load_export("Timestamp,Score,Why,More / 2026-05-01 09:00:11,5,Good,None")
        assert len(rows) == 6
