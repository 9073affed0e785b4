"""A killed run, a full disk and a second writer leave the published marts intact."""

import multiprocessing
import os
import random
import signal
import time
from types import SimpleNamespace

import pytest

from helpers.support import (
    query_marts,
    query_warehouse,
    raise_disk_full,
    run_ssr,
    snapshot_marts,
)
from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.pipeline.ingest import RunRequest
from ssr_warehouse.pipeline.publish import MAX_PUBLISHED_VERSIONS
from ssr_warehouse.pipeline.run import run_pipeline

PRELOADED_MODULES = ["ssr_warehouse.pipeline.run", "great_expectations"]
DUPLICATE_VECTORS_SQL = """
    select space_id, role, text_key, prompt_key from raw.embeddings group by all having count(*) > 1
"""
KILL_COUNT = int(os.environ.get("KILLS", "12"))
# A run completes after this many kills. The runs in between are killed in their turn.
KILLS_PER_RERUN = int(os.environ.get("KILLS_PER_RERUN", "6"))


def run_with_timeout(state_directory, timeout_seconds):
    """Run the pipeline, kill it after `timeout_seconds`, and return the seconds taken.

    The process is forked after the imports, so that the kill interrupts real work.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED_MODULES)
    arguments = WarehousePaths(state_directory), RunRequest()
    process = context.Process(target=run_pipeline, args=arguments)
    process.start()
    start_time = time.monotonic()
    process.join(timeout_seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return time.monotonic() - start_time


def test_a_kill_at_any_moment_loses_nothing(restore_pending_inbox):
    state_directory, rng = restore_pending_inbox(), random.Random(0)
    before = snapshot_marts(state_directory)
    duration = run_with_timeout(state_directory, None)
    after = current = snapshot_marts(state_directory)
    assert after != before
    for kill_number in range(1, KILL_COUNT + 1):
        if current == after:
            restore_pending_inbox()
        run_with_timeout(state_directory, rng.uniform(0, duration))
        current = snapshot_marts(state_directory)
        assert current in (before, after)
        if kill_number % KILLS_PER_RERUN == 0:
            run_with_timeout(state_directory, None)
            current = snapshot_marts(state_directory)
            assert current == after
            assert query_warehouse(state_directory, DUPLICATE_VECTORS_SQL) == []


def test_a_second_writer_is_rejected(restore_pending_inbox):
    state_directory = restore_pending_inbox()
    before = snapshot_marts(state_directory)
    with WarehousePaths(state_directory).acquire_lock():
        assert "Another ssr command" in run_ssr(state_directory, "run", expect_success=False).stderr
    assert snapshot_marts(state_directory) == before


class TestFullDisk:
    @pytest.fixture(scope="class")
    @classmethod
    def failed_run(cls, restore_pending_inbox):
        """Fail a run at publication, and then publish three times."""
        state_directory = restore_pending_inbox()
        before = snapshot_marts(state_directory)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "fsync", raise_disk_full)
            stderr = run_ssr(state_directory, "run", expect_success=False).stderr
        after = snapshot_marts(state_directory)
        for _ in range(3):
            run_ssr(state_directory, "publish")
        return SimpleNamespace(directory=state_directory, stderr=stderr, before=before, after=after)

    def test_the_error_names_the_cause(self, failed_run):
        assert "No space left" in failed_run.stderr

    def test_the_published_marts_are_unchanged(self, failed_run):
        assert failed_run.after == failed_run.before

    def test_the_run_is_logged_as_failed(self, failed_run):
        sql = "select outcome from fct_runs order by run_id"
        assert query_marts(failed_run.directory, sql) == [("published",), ("failed",)]

    def test_later_publications_prune_old_versions(self, failed_run):
        versions = list((failed_run.directory / "published").glob("*Z"))
        assert len(versions) == MAX_PUBLISHED_VERSIONS
