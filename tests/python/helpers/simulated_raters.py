"""Simulated pairs of raters with known error parameters, on a five-point scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class SimulatedRater:
    slope: float = 1
    bias: float = 0
    noise_sd: float = 0.35
    # The standard deviation of an error that both raters of a pair make.
    shared_noise_sd: float = 0


RATERS = {
    "accurate": SimulatedRater(),
    "noisy": SimulatedRater(noise_sd=1.1),
    "compressed": SimulatedRater(slope=0.5),
    "shifted_high": SimulatedRater(bias=0.7),
    "shared_errors": SimulatedRater(noise_sd=0.2, shared_noise_sd=0.4),
}
DEFAULT_BASELINE = SimulatedRater(noise_sd=0.45)


def simulate_rater_pair(generator, rater_name, case_count, responses_per_case=5):
    """Return ratings by `RATERS[rater_name]` and a baseline, as `count_rating_pair_patterns` does.

    Half of the noise variance is per case, so the responses to one case are correlated.
    """
    reference = np.repeat(generator.integers(0, 5, case_count), responses_per_case)

    def draw_noise():
        case_noise = np.repeat(generator.normal(size=case_count), responses_per_case)
        return (case_noise + generator.normal(size=len(case_noise))) / np.sqrt(2)

    shared_noise = draw_noise()

    def draw_ratings(rater):
        mean = 2 + rater.slope * (reference - 2) + rater.bias
        latent = mean + rater.noise_sd * draw_noise() + rater.shared_noise_sd * shared_noise
        return np.clip(np.round(latent), 0, 4)

    rater = RATERS[rater_name]
    return pd.DataFrame(
        {
            "pattern": np.repeat(np.arange(case_count), responses_per_case),
            "reference": reference,
            "rating": draw_ratings(rater),
            "baseline": draw_ratings(rater if rater.shared_noise_sd else DEFAULT_BASELINE),
        }
    ).assign(scale_points=5, cluster_count=1, response_count=1, has_case=True)
