import pytest

from ssr_ingest.anchors.resolution import CustomAnchors
from ssr_ingest.batches.questions import build_question_row


def build_question(family, scale_min=None, scale_max=None):
    return build_question_row(
        "q", "?", family, scale_min, scale_max, custom_anchors=CustomAnchors()
    )


@pytest.mark.parametrize(("scale_min", "scale_max"), [(1, 1), (0, 11), (5, 1), (0, None)])
def test_invalid_scale_is_rejected(scale_min, scale_max):
    with pytest.raises(ValueError, match="scale"):
        build_question("ease", scale_min, scale_max)


def test_scale_min_of_zero_is_not_treated_as_missing():
    assert build_question("ease", scale_min=0, scale_max=4)["scale_min"] == 0


def test_nps_scale_max_defaults_to_ten():
    assert build_question("nps")["scale_max"] == 10


def test_question_row_contains_the_anchor_resolution():
    row = build_question_row(
        "q", "?", low_label="Very easy", high_label="Very difficult", custom_anchors=CustomAnchors()
    )
    resolution = row["family"], row["resolved_by"], row["is_reversed"], row["direction_basis"]
    assert resolution == ("ease", "labels", True, "labels")
