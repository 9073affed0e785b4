"""Raking (iterative proportional fitting) of weights to each attribute's population shares."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ssr_warehouse.estimates.responses import Segment
from ssr_warehouse.statistics.arrays import Float64Array

MAX_ITERATION_COUNT = 200
CONVERGENCE_TOLERANCE = 1e-9
# The note reports a share that is further than this from its target.
WARNING_TOLERANCE = 1e-3


def rake_weights(weights: Float64Array, targets: Sequence[Segment]) -> tuple[Float64Array, str]:
    """Return `weights` raked to the `target_share` of each of `targets`, and a note.

    An attribute does not adjust a row whose value has no target. A row with a weight of 0 is not in
    the estimate, so it counts towards no target. An attribute whose segments overlap is not raked,
    because its shares do not sum to 1.
    """
    weights = weights.copy()
    overlapping_attributes = _find_overlapping_attributes(targets)
    targets = [segment for segment in targets if segment.name not in overlapping_attributes]
    overlap_note = "".join(
        f" The targets for {attribute} are not used: a response can have several of its values."
        for attribute in overlapping_attributes
    )
    for segment in targets:
        if segment.target_share == 0:
            weights[segment.row_indices] = 0

    # For each attribute: its rows, the index of each row's segment, and each segment's target.
    margins = {}
    empty_segment_names = []
    for attribute, segments in groupby(targets, lambda segment: segment.name):
        shares, index_arrays = [], []
        for segment in segments:
            if not segment.target_share:
                continue
            row_indices = segment.row_indices[weights[segment.row_indices] > 0]
            if len(row_indices):
                shares.append(segment.target_share)
                index_arrays.append(row_indices)
            else:
                empty_segment_names.append(f"{attribute} {segment.value}")
        if shares:
            margins[attribute] = (
                np.concatenate(index_arrays),
                np.repeat(np.arange(len(shares)), [len(indices) for indices in index_arrays]),
                np.divide(shares, sum(shares)),
            )
    if not margins:
        if overlap_note:
            return weights, f"Not raked.{overlap_note}"
        return weights, "Not raked: no response has a value that the targets ask for."

    max_error = np.inf
    for _ in range(MAX_ITERATION_COUNT):
        max_error = 0
        for row_indices, segment_indices, target_shares in margins.values():
            row_weights = weights[row_indices]
            current_shares = np.bincount(segment_indices, row_weights) / row_weights.sum()
            weights[row_indices] *= target_shares[segment_indices] / current_shares[segment_indices]
            max_error = max(max_error, np.abs(current_shares - target_shares).max())
        if max_error < CONVERGENCE_TOLERANCE:
            break

    note = f"Raked to {', '.join(margins)}."
    if empty_segment_names:
        note += f" Nobody answered from: {', '.join(empty_segment_names)}."
    if max_error > WARNING_TOLERANCE:
        note += " The targets could not all be met."
    return weights, note + overlap_note


def _find_overlapping_attributes(targets: Sequence[Segment]) -> list[str]:
    """Return the attributes for which some row is in more than one of `targets`."""
    attributes = []
    for attribute, segments in groupby(targets, lambda segment: segment.name):
        row_indices = np.concatenate([segment.row_indices for segment in segments])
        if np.bincount(row_indices).max(initial=0) > 1:
            attributes.append(attribute)
    return attributes
