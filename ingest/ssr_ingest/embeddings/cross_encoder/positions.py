"""Map token offsets to DeBERTa's relative position buckets."""

import numpy as np
from numpy.typing import NDArray

from ssr_ingest.embeddings.cross_encoder.tokens import MAX_SEQUENCE_TOKENS

POSITION_BUCKET_COUNT = 256


def compute_position_indexes(length: int) -> NDArray[np.int32]:
    """Return the position table's row for each offset from `length - 1` down to `1 - length`.

    Each distance up to POSITION_BUCKET_COUNT / 2 has a separate bucket. Longer ones share
    logarithmic buckets.
    """
    offsets = np.arange(length - 1, -length, -1)
    max_exact = POSITION_BUCKET_COUNT // 2
    log_distances = np.log(np.maximum(abs(offsets), max_exact) / max_exact)
    max_log_distance = np.log((MAX_SEQUENCE_TOKENS - 1) / max_exact)
    log_buckets = max_exact + np.ceil(log_distances / max_log_distance * (max_exact - 1))
    buckets = np.where(abs(offsets) <= max_exact, offsets, np.sign(offsets) * log_buckets)
    return np.asarray(buckets + POSITION_BUCKET_COUNT, np.int32)
