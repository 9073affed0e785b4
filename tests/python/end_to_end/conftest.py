"""State directories that several end-to-end modules share."""

import os
import shutil
import time

import pytest

from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    SECRET_TEXT,
    make_responses,
    run_ssr,
    write_batch,
)


@pytest.fixture(scope="session")
def restore_pending_inbox(tmp_path_factory):
    """Return a function that resets a published state directory with one batch in its inbox."""
    state_directory = tmp_path_factory.mktemp("pending") / "state"
    inbox = state_directory / "inbox" / "s"
    first_responses = make_responses(NEGATIVE_TEXT, SECRET_TEXT)
    write_batch(inbox / "monday", questions=QUESTIONS, responses=first_responses)
    run_ssr(state_directory, "run")
    texts = [NEUTRAL_TEXT, SECRET_TEXT, *(f"{POSITIVE_TEXT} Visit {n}." for n in range(20))]
    batch = write_batch(inbox / "tuesday", responses=make_responses(*texts, reference_rating=4))
    os.utime(batch / "responses.csv", (time.time() - 60,) * 2)
    backup = shutil.copytree(state_directory, state_directory.with_name("backup"), symlinks=True)

    def restore_state_directory():
        shutil.rmtree(state_directory)
        return shutil.copytree(backup, state_directory, symlinks=True)

    return restore_state_directory
