"""Raking targets are matched to the values that responses have."""

import json

import pytest

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch, make_responses
from ssr_ingest.errors import SsrError


def load_target(connection, directory, target, *values):
    responses = [
        row | {"band": value} for row, value in zip(make_responses(*values), values, strict=True)
    ]
    targets = [{"attribute": "band", "value": target, "share": 1}]
    result = load_test_batch(
        connection, directory, questions=QUESTIONS, responses=responses, targets=targets
    )
    (row,) = fetch_current_rows(connection, "targets")
    return list(json.loads(row["shares"])["band"]), " ".join(result.notes)


@pytest.mark.parametrize(
    ("target", "value"),
    [("20-29", "20\N{EN DASH}29"), ("20 to 29", "20-29"), ("60 +", "60+"), ("Zurich", "Zürich")],
)
def test_a_retyped_target_takes_the_responses_spelling(warehouse, tmp_path, target, value):
    stored_values, notes = load_target(warehouse, tmp_path, target, value)
    assert stored_values == [value]
    assert f"{target!r} is applied to the responses' {value!r}" in notes


def test_a_target_that_matches_nothing_is_reported(warehouse, tmp_path):
    _, notes = load_target(warehouse, tmp_path, "<60", "60+", ">60")
    assert "'<60' matches no response. Their values include '60+', '>60'" in notes


def test_a_target_that_matches_two_spellings_is_rejected(warehouse, tmp_path):
    with pytest.raises(SsrError, match="could be"):
        load_target(warehouse, tmp_path, "20 to 29", "20-29", "20 - 29")
