import pandas as pd

from ssr_warehouse.statistics.study.hypotheses import compute_modal_rating


def test_tie_between_modes_goes_to_the_mode_nearest_the_mean():
    assert compute_modal_rating(pd.Series([2, 2, 4, 4, 5])) == 4
