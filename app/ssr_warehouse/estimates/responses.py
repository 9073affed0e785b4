"""The inputs of an estimate: a question, its responses from one source and rater, and segments."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ssr_warehouse.statistics.arrays import Float64Array, IndexArray, IntegerArray, Mask

WAVE_ATTRIBUTE = "wave"


@dataclass(frozen=True)
class ResponseArrays:
    """One question's responses, with one element or row per response in each array."""

    # One column per scale point. All zero if the response is unrated.
    probabilities: Float64Array
    # The zero-based reference rating, or -1 if the response is unlabelled.
    reference: IntegerArray
    weight: Float64Array
    # The key of the respondent or persona.
    cluster: IntegerArray
    text_length: IntegerArray
    # The id of the batch that first loaded the response.
    batch: IntegerArray
    # The one-based wave number, or 0 if the response has no wave.
    wave: IntegerArray
    # Whether the reference rating is from a sample that `ssr sample` drew.
    is_randomly_sampled: Mask

    def __len__(self) -> int:
        return len(self.weight)

    def take_rows(self, rows: IndexArray | Mask) -> ResponseArrays:
        return ResponseArrays(*(getattr(self, field.name)[rows] for field in fields(self)))

    @cached_property
    def is_rated(self) -> Mask:
        return self.probabilities @ np.ones(self.probabilities.shape[1]) > 0

    @cached_property
    def is_labelled(self) -> Mask:
        return self.reference >= 0

    @cached_property
    def expected_rating(self) -> Float64Array:
        """The zero-based mean of each response's distribution."""
        return np.asarray(self.probabilities @ np.arange(self.probabilities.shape[1]))


@dataclass(frozen=True, eq=False)
class Segment:
    """The responses whose attribute `name` equals `value`."""

    name: str
    value: str
    # Indices into `ResponseArrays`, in ascending order.
    row_indices: IndexArray
    # The segment's share of the population, if it is a raking target.
    target_share: float | None = None
    # False for an attribute with too many values to report, which is used only for raking.
    is_reported: bool = True


@dataclass(frozen=True)
class EstimatedQuestion:
    """A row of int_estimate_hashes. The field names are its column names."""

    scale_min: int
    scale_max: int
    family: str
    is_reversed: bool
    source: str
    is_adapted: bool
    min_segment_size: int
    # The 95% margins of the rater's bias, as shares of each metric's range.
    mean_allowance: float
    share_allowance: float
    nps_allowance: float
    is_bias_margin_measured: bool

    @cached_property
    def metric_values(self) -> dict[str, Float64Array]:
        """Each metric's value at each scale point. A metric is the mean of that value."""
        points = np.arange(self.scale_min, self.scale_max + 1)
        distance_from_top = points - points[0] if self.is_reversed else points[-1] - points
        metrics = {"mean": points, **{f"share_{point}": points == point for point in points}}
        metrics["top_box"] = distance_from_top == 0
        if len(points) >= 4:
            metrics["top_two_box"] = distance_from_top <= 1
        if self.family == "nps" and len(points) >= 10:
            is_promoter, is_detractor = distance_from_top <= 1, distance_from_top >= 4
            metrics["nps"] = 100 * (is_promoter.astype(int) - is_detractor)
        return {name: values.astype(float) for name, values in metrics.items()}

    def get_bias_margin(self, metric: str) -> float:
        """Return the 95% margin of the rater's bias, in the units of `metric`."""
        relative_margins = {"mean": self.mean_allowance, "nps": self.nps_allowance}
        metric_range = float(np.ptp(self.metric_values[metric]))
        return relative_margins.get(metric, self.share_allowance) * metric_range
