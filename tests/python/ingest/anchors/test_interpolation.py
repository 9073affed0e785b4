import pytest

from ssr_ingest.anchors.interpolation import build_interpolated_anchors
from ssr_ingest.anchors.resolution import CustomAnchors
from ssr_ingest.batches.questions import build_question_row


@pytest.fixture(scope="module")
def statement_texts():
    """The set of statement texts of each of two custom scales with equal point counts."""
    # The braces check that a label is not interpreted as a format string.
    questions = [
        build_question_row("q", "?", low_label=low, high_label=high, custom_anchors=CustomAnchors())
        for low, high in [("Cold", "Hot"), ("{Quiet}", "Loud")]
    ]
    rows = build_interpolated_anchors(questions)
    return [{statement["text"] for statement in row["statements"]} for row in rows]


def test_custom_scale_gets_fifteen_distinct_statements(statement_texts):
    assert [len(texts) for texts in statement_texts] == [15, 15]


def test_custom_scales_of_equal_length_share_no_statement(statement_texts):
    first_texts, second_texts = statement_texts
    assert not first_texts & second_texts
