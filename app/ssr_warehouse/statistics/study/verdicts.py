"""Classify the errors of a pair of raters, and describe them in a verdict.

A fault is reported only if it exceeds its threshold and is statistically significant.
"""

from collections.abc import Mapping
from math import isfinite

from ssr_warehouse.statistics.frames import OutputRow

type MeasureValues = Mapping[str, float]

MIN_CLUSTER_COUNT = 20
# Shares of the scale's range. On a scale of 1 to 5 they are 0.3 points of bias and 0.6 of noise.
BIAS_THRESHOLD = 0.075
NOISE_SD_THRESHOLD = 0.15
SPREAD_RATIO_THRESHOLD = 0.85
# Bias causes a floor or ceiling effect, which lowers the spread ratio by this per unit of bias.
SPREAD_RATIO_BIAS_SLOPE = 0.6
ERROR_CORRELATION_THRESHOLD = 0.25

PATTERN_DESCRIPTIONS = {
    "compressed": "squeezes its ratings together",
    "shifted_high": "runs high",
    "shifted_low": "runs low",
    "noisy": "is noisy",
    "accurate": "is accurate",
    "unclear": "may have a fault that more data would show",
}
SHARED_ERROR_DESCRIPTIONS = {
    True: "They make many of the same errors, so their agreement is weak evidence.",
    False: "Their errors are close to independent.",
    None: "Whether they share errors is unclear.",
}


def build_verdict(measures: MeasureValues, point_count: int) -> OutputRow:
    """Return the columns `pattern`, `baseline_pattern`, `has_shared_errors` and `verdict`."""
    if measures["cluster_count"] < MIN_CLUSTER_COUNT:
        return {
            "verdict": f"Too little data: a verdict needs {MIN_CLUSTER_COUNT} independent answers."
        }
    rater_patterns = _classify_errors(measures, "", point_count - 1)
    baseline_patterns = _classify_errors(measures, "baseline_", point_count - 1)
    has_shared_errors = _has_shared_errors(measures)
    sentences = [
        f"The rater {_describe_patterns(rater_patterns)}.",
        f"The baseline {_describe_patterns(baseline_patterns)}.",
        _describe_variance_ratio(measures, rater_patterns, baseline_patterns),
        SHARED_ERROR_DESCRIPTIONS[has_shared_errors],
    ]
    return {
        "pattern": "+".join(rater_patterns),
        "baseline_pattern": "+".join(baseline_patterns),
        "has_shared_errors": has_shared_errors,
        "verdict": " ".join(sentences),
    }


def _classify_errors(measures: MeasureValues, prefix: str, scale_range: int) -> list[str]:
    """Return the keys of PATTERN_DESCRIPTIONS for the rater whose measures have `prefix`."""

    def get_measure(name: str) -> float:
        return measures[prefix + name]

    relative_bias = get_measure("bias") / scale_range
    relative_noise = get_measure("noise_sd") / scale_range
    min_spread_ratio = SPREAD_RATIO_THRESHOLD - SPREAD_RATIO_BIAS_SLOPE * abs(relative_bias)
    exceeds_threshold = {
        "compressed": get_measure("spread_ratio") < min_spread_ratio,
        "shifted_high": relative_bias > BIAS_THRESHOLD,
        "shifted_low": relative_bias < -BIAS_THRESHOLD,
        "noisy": relative_noise > NOISE_SD_THRESHOLD,
    }
    is_significant = {
        "compressed": get_measure("spread_ratio_ci_high") < 1,
        "shifted_high": get_measure("bias_ci_low") > 0,
        "shifted_low": get_measure("bias_ci_high") < 0,
        "noisy": get_measure("noise_sd_ci_low") / scale_range > 0.8 * NOISE_SD_THRESHOLD,
    }
    faults = [name for name in is_significant if exceeds_threshold[name] and is_significant[name]]
    if faults:
        return faults
    is_measured = isfinite(get_measure("spread_ratio")) and isfinite(relative_noise)
    return ["accurate" if is_measured and not any(exceeds_threshold.values()) else "unclear"]


def _describe_patterns(patterns: list[str]) -> str:
    return " and ".join(PATTERN_DESCRIPTIONS[pattern] for pattern in patterns)


def _describe_variance_ratio(
    measures: MeasureValues, rater_patterns: list[str], baseline_patterns: list[str]
) -> str:
    """Return a sentence on which rater has the lower error variance, and why."""
    is_ratio_infinite = measures["error_variance"] > 0 and measures["baseline_error_variance"] == 0
    if measures["variance_ratio_ci_high"] < 1:
        role, patterns = "rater", rater_patterns
    elif measures["variance_ratio_ci_low"] > 1 or is_ratio_infinite:
        role, patterns = "baseline", baseline_patterns
    else:
        return "Neither has clearly tighter errors."
    if "compressed" in patterns:
        return f"The {role}'s errors are tighter, and it also compresses the scale."
    return f"The {role}'s errors are tighter because it is more precise, not because it compresses."


def _has_shared_errors(measures: MeasureValues) -> bool | None:
    """Return whether the raters' errors are correlated, or None if that is inconclusive.

    The scale's bounds induce some correlation between any two raters' errors, so the threshold of
    `error_correlation` is twice that of `residual_correlation`.
    """
    raw_threshold = 2 * ERROR_CORRELATION_THRESHOLD
    if measures["error_correlation_ci_low"] > raw_threshold or (
        measures["residual_correlation"] > ERROR_CORRELATION_THRESHOLD
        and measures["residual_correlation_ci_low"] > 0
    ):
        return True
    if (
        measures["residual_correlation_ci_high"] < 1.5 * ERROR_CORRELATION_THRESHOLD
        and measures["error_correlation"] < raw_threshold
    ):
        return False
    return None
