"""Detect the themes whose share has recently grown."""

import numpy as np
from scipy.stats import hypergeom

from ssr_ingest.theme_discovery.emergence import MIN_GROWTH_RATIO
from ssr_warehouse.themes.assignments import ThemeAssignments

# A theme stays emerging for this many waves, or for small waves until this many answers have come.
RECENT_WAVE_COUNT, RECENT_RESPONSE_COUNT = 3, 1000
SIGNIFICANCE_LEVEL = 0.05


def find_emergence_waves(assignments: ThemeAssignments) -> list[str | None]:
    """For each theme, the recent wave since which it has been several times as common as before."""
    waves = assignments.waves[::-1]
    if len(waves) < 2:
        return [None] * len(assignments.themes)
    totals = np.cumsum([assignments.has_text[wave.row_indices].sum() for wave in waves])[:, None]
    counts = np.cumsum(
        [assignments.has_theme[wave.row_indices].sum(axis=0) for wave in waves], axis=0
    )
    starts = min(
        max(RECENT_WAVE_COUNT, int((totals <= RECENT_RESPONSE_COUNT).sum())), len(waves) - 1
    )
    since, answers = counts[:starts], totals[:starts]
    has_grown = since * (totals[-1] - answers) >= MIN_GROWTH_RATIO * (counts[-1] - since) * answers
    p_values = np.where(has_grown, hypergeom.sf(since - 1, totals[-1], answers, counts[-1]), 1)
    return [
        waves[theme_p_values.argmin()].value
        if theme_p_values.min() < SIGNIFICANCE_LEVEL / p_values.size
        else None
        for theme_p_values in p_values.T
    ]
