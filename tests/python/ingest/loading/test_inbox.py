"""Load the inbox, and quarantine its invalid entries."""

import os

import pytest

from helpers.support import QUESTIONS, fetch_current_rows, make_responses, write_batch
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.loading.inbox import list_inbox_entries, load_inbox


def run_inbox(warehouse, inbox):
    # Backdate new files, which orders them by path and avoids the debounce delay.
    for index, path in enumerate(sorted(inbox.rglob("*.*"))):
        if path.stat().st_mtime > 1000:
            os.utime(path, (index, index))
    return load_inbox(
        warehouse, list_inbox_entries(inbox), lambda batch: load_batch(warehouse, batch)
    )


@pytest.fixture
def inbox(tmp_path):
    """Entry `a` needs the questions of the later entry `c`, and `b` is invalid."""
    directory = tmp_path / "s"
    write_batch(directory / "a", responses=make_responses("before its questions"))
    write_batch(directory / "b", responses=make_responses("bad", start=2, reference_rating=7))
    write_batch(directory / "c", questions=QUESTIONS, responses=make_responses("good", start=3))
    return tmp_path


def test_invalid_entry_is_reported_once_and_blocks_no_other(warehouse, inbox):
    (problem,) = run_inbox(warehouse, inbox)
    assert "row 2: reference_rating is '7'" in problem
    assert len(fetch_current_rows(warehouse, "responses")) == 2
    assert run_inbox(warehouse, inbox) == []


def test_quarantined_entry_loads_after_it_is_corrected(warehouse, inbox):
    run_inbox(warehouse, inbox)
    write_batch(inbox / "s" / "b", responses=make_responses("corrected", start=2))
    assert run_inbox(warehouse, inbox) == []
    assert len(fetch_current_rows(warehouse, "responses")) == 3
    assert warehouse.sql("select count(set_aside_reason) from raw.inbox").fetchall() == [(0,)]
