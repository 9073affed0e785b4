import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from ssr_ingest.errors import SsrError


def test_anchor_set_with_a_missing_point_is_rejected(warehouse, tmp_path):
    rows = [{"family": "ease", "point": point, "text": f"text {point}"} for point in (1, 2, 4, 5)]
    with pytest.raises(SsrError, match=r"anchors\.csv, row 2.*one anchor per point"):
        load_test_batch(
            warehouse, tmp_path, questions=QUESTIONS, responses=make_responses("x"), anchors=rows
        )
