"""Run an OpenVINO graph over token sequences, on every core and without padding."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from ssr_ingest.embeddings.embedder import ProgressCallback, Vectors

if TYPE_CHECKING:
    from openvino import InferRequest, Model
    from tokenizers import Tokenizer

type Precision = Literal["auto", "float32"]
type TokenIds = NDArray[np.int32]
type InputBuilder = Callable[[TokenIds], list[NDArray[np.int32] | NDArray[np.float32]]]

# The activations of a batch with this many tokens fit in the processor's cache.
INFERENCE_BATCH_TOKENS = 512


@cache
def resolve_dtype(precision: Precision) -> str:
    """Return "bf16" if `precision` is "auto" and the processor supports it, or else "f32"."""
    import openvino as ov

    has_bf16 = "BF16" in ov.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return "bf16" if has_bf16 and precision == "auto" else "f32"


class InferenceRuntime:
    """A graph compiled for the CPU, with one inference stream per available core.

    `build_inputs` converts a batch of token ids to the graph's inputs. `pool_states` reduces the
    graph's token states to one row per sequence.
    """

    def __init__(
        self,
        graph: Model,
        precision: Precision,
        build_inputs: InputBuilder,
        pool_states: Callable[[Vectors], Vectors],
    ) -> None:
        import openvino as ov
        from joblib import cpu_count

        # Streams that share oneDNN's kernels can race on a new shape, and one of them then silently
        # returns wrong vectors for that length. Each stream still has a separate kernel cache.
        os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = "0"
        core = ov.Core()
        # OpenVINO counts the host's cores and ignores a container's CPU quota.
        host_core_count = core.get_property("CPU", "RANGE_FOR_STREAMS")[1]
        core_count = min(host_core_count, cpu_count())
        options = {
            # Running one batch per core is faster than running several threads within one batch.
            "NUM_STREAMS": core_count,
            "INFERENCE_PRECISION_HINT": resolve_dtype(precision),
            # Batches are sorted by length, so kernels for earlier shapes would only use memory.
            "CPU_RUNTIME_CACHE_CAPACITY": 100,
        }
        if core_count < host_core_count:
            # With pinning, every container on the host would compete for the same first cores.
            options |= {"INFERENCE_NUM_THREADS": core_count, "ENABLE_CPU_PINNING": False}
        self._model = core.compile_model(graph, "CPU", options)
        self.thread_count = self._model.get_property("INFERENCE_NUM_THREADS")
        # Each stream has one request running and one queued.
        self._max_active_requests = 2 * core_count
        self._build_inputs = build_inputs
        self._pool_states = pool_states

    def run_inference(
        self, windows_by_text: Sequence[Sequence[TokenIds]], report_progress: ProgressCallback
    ) -> Vectors:
        """Return one row per text: the mean of its windows' pooled states.

        A text's windows have almost equal lengths, so the mean weights its tokens equally.
        """
        windows = [window for text_windows in windows_by_text for window in text_windows]
        window_counts = np.array([len(text_windows) for text_windows in windows_by_text])
        end_indexes = np.cumsum(window_counts)
        is_last_window = np.isin(np.arange(1, len(windows) + 1), end_indexes)
        rows_by_index: dict[int, Vectors] = {}
        active_requests: deque[tuple[InferRequest, list[int]]] = deque()

        def finish_oldest_request() -> InferRequest:
            request, window_indexes = active_requests.popleft()
            request.wait()
            pooled_states = self._pool_states(request.output_tensors[0].data)
            rows_by_index.update(zip(window_indexes, pooled_states, strict=True))
            report_progress(int(is_last_window[window_indexes].sum()))
            return request

        for window_indexes in batch_by_length([len(window) for window in windows]):
            token_ids = np.array([windows[index] for index in window_indexes], np.int32)
            inputs = self._build_inputs(token_ids)
            if len(active_requests) == self._max_active_requests:
                request = finish_oldest_request()
            else:
                request = self._model.create_infer_request()
            request.start_async(inputs)
            active_requests.append((request, window_indexes))
        while active_requests:
            finish_oldest_request()

        rows = [rows_by_index[index] for index in range(len(windows))]
        sums = np.add.reduceat(rows, end_indexes - window_counts)
        return np.asarray(sums / window_counts[:, None], np.float32)


def split_windows(token_ids: TokenIds, prefix_length: int, max_length: int) -> list[TokenIds]:
    """Split `token_ids` evenly into windows of at most `max_length` tokens.

    Each window repeats the first `prefix_length` tokens and the final token.
    """
    if len(token_ids) <= max_length:
        return [token_ids]
    prefix, body, suffix = token_ids[:prefix_length], token_ids[prefix_length:-1], token_ids[-1:]
    window_count = ceil(len(body) / (max_length - prefix_length - 1))
    return [np.concatenate([prefix, part, suffix]) for part in np.array_split(body, window_count)]


def batch_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Yield batches of indexes into `lengths`, longest first.

    The sequences in a batch have equal lengths, so no computation is spent on padding.
    """
    indexes_by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        indexes_by_length[length].append(index)
    for length, indexes in sorted(indexes_by_length.items(), reverse=True):
        batch_count = min(len(indexes), ceil(len(indexes) * length / INFERENCE_BATCH_TOKENS))
        for batch_index in range(batch_count):
            yield indexes[batch_index::batch_count]


def load_tokenizer(model_directory: Path) -> Tokenizer:
    """Load tokenizer.json from `model_directory`, with padding and truncation disabled."""
    from tokenizers import Tokenizer

    tokenizer: Tokenizer = Tokenizer.from_file(str(model_directory / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # A literal "[SEP]" in a response must be encoded as text, not as a special token.
    tokenizer.encode_special_tokens = True
    return tokenizer
