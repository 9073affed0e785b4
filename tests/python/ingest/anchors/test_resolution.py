import pytest

from ssr_ingest.anchors.resolution import CustomAnchors, resolve_anchors

NO_CUSTOM_ANCHORS = CustomAnchors()


def resolve_question(
    low_label=None, high_label=None, family=None, is_reversed=None, custom_anchors=NO_CUSTOM_ANCHORS
):
    return resolve_anchors("q", family, low_label, high_label, is_reversed, custom_anchors)


@pytest.mark.parametrize(
    ("low", "high", "family", "is_reversed"),
    [
        ("Completely disagree", "Completely agree", "agreement", False),
        ("STRONGLY AGREE", "strongly disagree", "agreement", True),
        ("1 - Not at all likely", "5 - Extremely likely", "likelihood", False),
        ("Very easy", "Very difficult", "ease", True),
        ("Not at all difficult", "Extremely difficult", "ease", True),
        ("Definitely wouldn't buy it", "Definitely would buy it", "purchase_intent", False),
        ("Not at all", "Very important", "importance", False),
        ("Very poor value for money", "Excellent value for money", "value", False),
        ("Always", "Never", "frequency", True),
        ("Not at all spicy", "Extremely spicy", "custom", False),
        ("Not at all", "Completely", "custom", False),
        ("A great deal", "Not at all", "custom", True),
        ("Hard to please", "Easy to please", "custom", False),
    ],
)
def test_end_labels_determine_the_family_and_direction(low, high, family, is_reversed):
    resolution = resolve_question(low, high)
    assert (resolution.family, resolution.is_reversed) == (family, is_reversed)
    assert resolution.resolved_by == ("interpolation" if family == "custom" else "labels")


def test_confidence_labels_do_not_resolve_to_trust():
    assert resolve_question("Not at all confident", "Completely confident").family != "trust"


def test_explicit_family_takes_its_direction_from_the_labels():
    resolution = resolve_question("Excellent service", "Very poor service", "satisfaction")
    assert (resolution.family, resolution.is_reversed) == ("satisfaction", True)


def test_unrecognized_labels_are_recorded_in_direction_basis():
    assert resolve_question("Ace", "Pants", "satisfaction").direction_basis == "unfamiliar_labels"


def test_declared_direction_applies_to_unrecognized_labels():
    assert resolve_question("Ace", "Pants", "satisfaction", is_reversed=True).is_reversed


@pytest.mark.parametrize(
    ("low", "high", "family", "is_reversed"),
    [
        ("Very easy", "Very hard", "effort", False),
        ("Very hard", "Very easy", "effort", True),
        ("Little effort", "A lot of effort", "ease", True),
        ("Very confident", "Very worried", "concern", False),
    ],
)
def test_labels_of_an_inverse_family_invert_the_direction(low, high, family, is_reversed):
    assert resolve_question(low, high, family).is_reversed == is_reversed


def test_labels_never_reverse_a_custom_family():
    custom_anchors = CustomAnchors(families={"toughness"})
    resolution = resolve_question(
        "Very easy", "Very difficult", "toughness", custom_anchors=custom_anchors
    )
    assert not resolution.is_reversed


@pytest.mark.parametrize(
    "arguments", [{}, {"family": "satisfation"}, {"low_label": "1", "high_label": "5"}]
)
def test_unresolved_question_error_lists_the_choices(arguments):
    with pytest.raises(ValueError, match=r"agreement, appeal.*anchors\.csv"):
        resolve_question(**arguments)


def test_labels_for_the_same_end_are_rejected():
    with pytest.raises(ValueError, match="same end"):
        resolve_question("Good", "Excellent", "quality")
