"""Threads, kernel caches, windows and batches of the OpenVINO runtime."""

import os
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ssr_ingest.embeddings.bi_encoder.checkpoint import load_checkpoint
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder
from ssr_ingest.embeddings.runtime import batch_by_length, split_windows

SEQUENCE_LENGTHS = st.lists(st.sampled_from([3, 50, 200, 512]), max_size=60)
WINDOW_ARGUMENTS = {
    "body_length": st.integers(0, 200),
    "prefix_length": st.integers(1, 4),
    "max_length": st.integers(8, 40),
}


def test_thread_count_respects_the_cpu_quota(tiny_models_directory, monkeypatch):
    # joblib uses the minimum of this variable, the affinity mask and the cgroup's quota.
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    embedder = LocalEmbedder(load_checkpoint(str(tiny_models_directory / "bert")))
    assert embedder._runtime.thread_count == 1


def test_streams_share_no_kernels():
    """With shared kernels, about 1 in 40 runs of this script on a busy machine is wrong."""
    script = """
from ssr_ingest.embeddings.bi_encoder.checkpoint import load_checkpoint
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder
from ssr_ingest.embeddings.embedder import ignore_progress
for precision in ("float32", "auto"):
    embedder = LocalEmbedder(load_checkpoint("fast"), precision)
    first, second = embedder.embed_texts(["word " * 495] * 2, "query", ignore_progress).vectors
    assert (first == second).all()
"""
    environment = os.environ | {
        "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "9",
        "ONEDNN_VERBOSE": "profile_create",
    }
    log = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert "cache_hit" not in log


@given(**WINDOW_ARGUMENTS)
def test_windows_do_not_exceed_max_length(body_length, prefix_length, max_length):
    token_ids = np.arange(prefix_length + body_length + 1)
    assert max(map(len, split_windows(token_ids, prefix_length, max_length))) <= max_length


@given(**WINDOW_ARGUMENTS)
def test_windows_contain_each_body_token_once(body_length, prefix_length, max_length):
    token_ids = np.arange(prefix_length + body_length + 1)
    windows = split_windows(token_ids, prefix_length, max_length)
    body_ids = [token_id for window in windows for token_id in window[prefix_length:-1]]
    assert body_ids == list(token_ids[prefix_length:-1])


@given(**WINDOW_ARGUMENTS)
def test_each_window_repeats_the_prefix_and_final_token(body_length, prefix_length, max_length):
    token_ids = np.arange(prefix_length + body_length + 1)
    for window in split_windows(token_ids, prefix_length, max_length):
        assert list(window[:prefix_length]) == list(token_ids[:prefix_length])
        assert window[-1] == token_ids[-1]


@given(SEQUENCE_LENGTHS)
def test_batches_contain_each_index_once(lengths):
    indexes = [index for batch in batch_by_length(lengths) for index in batch]
    assert sorted(indexes) == list(range(len(lengths)))


@given(SEQUENCE_LENGTHS)
def test_sequences_in_a_batch_have_equal_lengths(lengths):
    for batch in batch_by_length(lengths):
        assert len({lengths[index] for index in batch}) == 1
