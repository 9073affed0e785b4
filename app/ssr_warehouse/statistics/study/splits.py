"""Monte Carlo cross-validation of the temperature, on repeated train/test splits of the cases."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from ssr_warehouse.statistics.frames import RATER_KEY_COLUMNS, OutputRow, apply_per_group

REPEAT_COUNT = 100
SEED = 42
TRAIN_SHARE = 0.7
MIN_CLUSTER_COUNT = 10
METRICS = ("exact_share", "within_one_share", "mae", "temperature")
COLUMNS = {
    "metric": pa.string(),
    "cluster_count": pa.int64(),
    **dict.fromkeys(["mean", "sd", "low", "high"], pa.float64()),
    "untested_reason": pa.string(),
}


def build_split_table(grid: pd.DataFrame) -> pa.Table:
    """Return one row per rater and metric. `grid` has each response's error by temperature."""
    return apply_per_group(grid, RATER_KEY_COLUMNS, cross_validate_temperature, COLUMNS)


def cross_validate_temperature(grid: pd.DataFrame) -> Iterator[OutputRow]:
    """Select the temperature on each training set, and summarise METRICS over the test sets.

    The splits are by cluster, so that no case leaks from the training set into the test set.
    """
    # A response with no cluster is a cluster by itself.
    cluster_keys = grid["cluster_key"].where(grid["cluster_key"].notna(), grid["response_key"])
    distinct_keys, cluster_indices = np.unique(cluster_keys, return_inverse=True)
    cluster_count = len(distinct_keys)
    if cluster_count < MIN_CLUSTER_COUNT:
        reason = f"fewer than {MIN_CLUSTER_COUNT} independent responses"
        for metric in METRICS:
            yield {"metric": metric, "cluster_count": cluster_count, "untested_reason": reason}
        return

    temperatures, temperature_indices = np.unique(grid["temperature"], return_inverse=True)
    errors = grid["signed_error"].abs().to_numpy(float)
    # By cluster and temperature: exact count, within-one count, absolute error and response count.
    sums = np.zeros((cluster_count, len(temperatures), 4))
    terms = np.stack([errors == 0, errors <= 1, errors, errors >= 0], axis=1)
    np.add.at(sums, (cluster_indices, temperature_indices), terms)

    permutations = np.random.default_rng(SEED).permuted(
        np.tile(np.arange(cluster_count), (REPEAT_COUNT, 1)), axis=1
    )
    is_training_cluster = permutations < round(TRAIN_SHARE * cluster_count)
    training_sums = np.tensordot(is_training_cluster, sums, axes=1)
    # The order of the macro `order_by_accuracy`: most exact, least error, then lowest temperature.
    best_indices = np.lexsort([training_sums[..., 2], -training_sums[..., 0]])[:, 0]
    test_sums = (sums.sum(axis=0) - training_sums)[np.arange(REPEAT_COUNT), best_indices]
    test_means = test_sums[:, :3] / test_sums[:, 3:]
    for metric, values in zip(METRICS, [*test_means.T, temperatures[best_indices]], strict=True):
        low, high = np.percentile(values, [2.5, 97.5])
        summary = {"mean": values.mean(), "sd": values.std(), "low": low, "high": high}
        yield {"metric": metric, "cluster_count": cluster_count, **summary}
