import pandas as pd
import pytest

from ssr_warehouse.statistics.significance import (
    run_kruskal_wallis_test,
    run_levene_test,
    run_mann_whitney_test,
    run_mcnemar_test,
    run_wilcoxon_test,
)

ONES = pd.Series([1.0] * 9)


@pytest.mark.parametrize(
    ("run_test", "arguments"),
    [
        pytest.param(run_wilcoxon_test, (ONES - 1, ONES), id="wilcoxon"),
        pytest.param(run_levene_test, (ONES, ONES), id="levene"),
        pytest.param(run_mcnemar_test, (ONES > 0, ONES > 0), id="mcnemar"),
        pytest.param(run_kruskal_wallis_test, (ONES, pd.Series(list("aaabbbccc"))), id="kruskal"),
        pytest.param(run_mann_whitney_test, (ONES, ONES[:0]), id="mann_whitney"),
    ],
)
def test_degenerate_sample_gives_a_reason_and_no_p_value(run_test, arguments):
    result = run_test(*arguments)
    assert result.p_value is None
    assert result.untested_reason


@pytest.mark.parametrize("sign", [1, -1])
def test_rank_biserial_correlation_has_the_sign_of_the_differences(sign):
    differences, clusters = sign * pd.Series([1.0, 2, 3, 4, -5, 0]), pd.Series(range(6))
    assert run_wilcoxon_test(differences, clusters).effect_size == pytest.approx(sign / 3)
