"""The header layouts of Qualtrics, SurveyMonkey and other tools."""

import zipfile

import pytest

from helpers.support import SHARED_DIR, fetch_current_rows, requires_shared_data
from helpers.survey_loader import FIRST_LOAD_FLAGS, format_csv

QUALTRICS_HEADERS = {
    "current": [
        ["ResponseId", "Status", "Q1"],
        ["Response ID", "Response Type", "Why?"],
        ['{"ImportId":"x"}'] * 3,
    ],
    "legacy": [["V1", "V2", "Q1"], ["ResponseID", "Status", "Why?"]],
}
GERMAN_QUALTRICS_ROWS = [
    ["StartDate", "Status", "ResponseId", "Q1", "Q2"],
    ["Startdatum", "Antworttyp", "Antwort-ID", "<b>Wie</b> war es?", "<p>Warum&nbsp;das?</p>"],
    ['{"ImportId":"x"}'] * 5,
    ["2026-05-04 10:00:01", "IP-Adresse", "R_a", "<i>Very satisfied</i>", "<p>Tip &amp; top</p>"],
    ["2026-05-04 10:00:02", "Umfrage-Vorschau", "R_b", "Satisfied", "x"],
    ["2026-05-04 10:00:03", "IP-Adresse", "R_c", "Dissatisfied", "Use a <b> tag, as 1 < 2"],
    ["2026-05-04 10:00:04", "IP-Adresse", "R_d", "-77", "999"],
]


@pytest.mark.parametrize("header_rows", QUALTRICS_HEADERS.values(), ids=QUALTRICS_HEADERS)
def test_qualtrics_wording_comes_from_the_second_header_row(survey, header_rows):
    survey.load_export([*header_rows, ["R_1", "0", "Fine"]], "--text Q1 --family satisfaction")
    assert fetch_current_rows(survey.connection, "questions")[0]["text"] == "Why?"


@pytest.mark.parametrize("header_rows", QUALTRICS_HEADERS.values(), ids=QUALTRICS_HEADERS)
def test_qualtrics_previews_and_spam_are_excluded_and_counted(survey, header_rows):
    data_rows = [
        ["R_1", "0", "Fine"],
        ["R_2", "Survey Preview", "x"],
        ["R_3", "8", "y"],
        ["R_4", "0", "-99"],
    ]
    survey.load_export(header_rows + data_rows, "--text Q1 --family satisfaction")
    responses = survey.fetch_rows("response_id, reference_rating, text")
    assert responses == [("R_1", None, "Fine"), ("R_4", None, "")]
    assert survey.load_result.row_counts.exclusions == {"preview": 1, "spam": 1}


@pytest.mark.parametrize(
    "rows",
    [GERMAN_QUALTRICS_ROWS, GERMAN_QUALTRICS_ROWS[:2] + GERMAN_QUALTRICS_ROWS[3:]],
    ids=["three_header_rows", "two_header_rows"],
)
def test_zipped_localised_qualtrics_export_loads_without_markup(survey, rows):
    path = survey.directory / "export.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("Besuch.csv", format_csv(rows))
    responses = survey.load_export(path, "--text Q2 --reference Q1 --family quality")
    assert responses == [(5, "Tip & top"), (2, "Use a <b> tag, as 1 < 2"), (None, "")]
    assert survey.definition.questions[0].wording == "Wie war es? Warum das?"


def test_header_shorter_than_the_data_rows_is_rejected(survey):
    survey.expect_validation_error(
        "Score,Why / 5,Nice,1,0 / 2,Cold,1,0", FIRST_LOAD_FLAGS, match="header is short"
    )


def test_short_first_header_row_is_padded_to_the_second(survey):
    rows = [GERMAN_QUALTRICS_ROWS[0][:-1], *GERMAN_QUALTRICS_ROWS[1:4]]
    assert survey.load_export(rows, "--text 5 --reference 4 --family quality") == [(5, "Tip & top")]


@pytest.mark.parametrize("reference", ["1", "3", "'How was it?'"])
def test_one_hot_surveymonkey_rating_is_read_as_one_column(survey, reference):
    export = (
        "How was it?,,,,Why / Poor,Fair,Good,Excellent,Open-Ended Response"
        " / ,,Good,,Nice / Poor,,,,Cold / ,,,,Hm"
    )
    rows = survey.load_export(
        export, f"--text Why --reference {reference} --family quality --scale 1-4"
    )
    assert rows == [(3, "Nice"), (1, "Cold"), (None, "Hm")]


def test_numeric_one_hot_rating_takes_its_direction_from_its_labels(survey):
    export = "Score,,,Why / Good,Middling,Poor,Open-Ended Response / 1,,,Nice / ,,3,Cold"
    rows = survey.load_export(export, f"{FIRST_LOAD_FLAGS} --scale 1-3")
    assert rows == [(1, "Nice"), (3, "Cold")]
    assert survey.definition.questions[0].reversed


@requires_shared_data
@pytest.mark.parametrize(
    ("file_name", "flags", "expected_row_count"),
    [
        ("googleforms_direct_otel.csv", "--text 22 --family satisfaction", 104),
        (
            "qualtrics_2017_3header_minus99.csv",
            "--text MSCA_multi_text_TEXT --family satisfaction",
            15,
        ),
        ("qualtrics_current_3header_excerpt.csv", "--text Q7.3 --family satisfaction", 40),
        ("qualtrics_utf16_resaved.tsv", "--text Q7.3 --family satisfaction", 40),
        ("spss_alltypes.sav", "--text str --family satisfaction", 6),
        (
            "spss_user_missing.sav",
            "--text mychar --reference myord --scale 1-3 --family satisfaction",
            7,
        ),
        (
            "surveymonkey_cncf_ambassadors_2021.csv",
            "--text Why? --reference 13 --scale 1-10 --family nps",
            44,
        ),
        ("typeform_fcc_excerpt.csv", "--text 19 --family satisfaction", 40),
    ],
)
def test_real_export_loads_every_row(survey, file_name, flags, expected_row_count):
    assert len(survey.load_export(SHARED_DIR / "exports" / file_name, flags)) == expected_row_count
