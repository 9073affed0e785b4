"""The default rater (the cross-encoder) and abstention, with the real models."""

import numpy as np

from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    load_test_batch,
    make_responses,
)

NON_ANSWERS = {
    "": "empty_text",
    "N/A": "no_answer",
    "No comment.": "no_answer",
    "...": "no_answer",
    "I would rather not answer this one": "no_answer",
    "sdkfjh skdjfh wqeoiu": "gibberish",
    "The Danube flows through ten countries on its way to the Black Sea.": "off_topic",
    "El servicio fue muy lento y nadie nos ayudó.": "other_language",
}


def get_rater_column(rater_id, rows, column):
    return [row[column] for row in rows if row["rater_id"] == rater_id]


def test_non_answers_get_a_reason_and_short_answers_a_rating(warehouse, build, tmp_path):
    questions = [*QUESTIONS, {"question_id": "q2", "text": "How often?", "family": "frequency"}]
    responses = make_responses(*NON_ANSWERS, "Great") + make_responses("Never", question_id="q2")
    load_test_batch(warehouse, tmp_path, questions=questions, responses=responses)
    ratings = build("fct_ratings")
    assert get_rater_column("default", ratings, "status") == [
        *NON_ANSWERS.values(),
        "rated",
        "rated",
    ]
    assert get_rater_column("default", ratings, "rating") == [None] * len(NON_ANSWERS) + [5, 1]


def test_a_mixed_answer_is_uncertain_and_not_bimodal(warehouse, build, tmp_path):
    mixed_text = "The food was superb. The service was appalling."
    load_test_batch(
        warehouse,
        tmp_path,
        questions=QUESTIONS,
        responses=make_responses(mixed_text, POSITIVE_TEXT),
    )
    probabilities = np.reshape(
        get_rater_column("default", build("fct_rating_probabilities"), "probability"), (2, 5)
    )
    ratings = build("fct_ratings")
    assert min(probabilities[0, 0], probabilities[0, 4]) < 0.2
    confidences = get_rater_column("default", ratings, "confidence")
    assert confidences == [
        distribution[rating - 1]
        for distribution, rating in zip(
            probabilities, get_rater_column("default", ratings, "rating"), strict=True
        )
    ]
    assert confidences[0] < confidences[1]


def test_a_concern_scale_rates_more_worry_higher(warehouse, build, tmp_path):
    questions = [{"question_id": "q1", "text": "Are you worried?", "family": "concern"}]
    responses = make_responses(
        "Doesn't bother me in the least.", "It keeps me awake at night, I'm terrified."
    )
    load_test_batch(warehouse, tmp_path, questions=questions, responses=responses)
    calm_rating, afraid_rating = get_rater_column("default", build("fct_ratings"), "rating")
    assert calm_rating < 3 < afraid_rating


def test_the_question_and_its_labels_decide_the_direction(warehouse, build, tmp_path):
    questions_by_id = {
        "noisy": {"text": "Do you agree? The office is too noisy.", "family": "agreement"},
        "quiet": {"text": "Do you agree? The office is nice and quiet.", "family": "agreement"},
        "often": {"text": "How often is it too loud to work?", "family": "frequency"},
        "level": {"text": "Noise", "low_label": "Silent", "high_label": "Deafening"},
    }
    texts = "Lovely and peaceful, I never hear a thing.", "Awful, the racket never stops."
    responses = [
        row for name in questions_by_id for row in make_responses(*texts, question_id=name)
    ]
    questions = [{"question_id": name} | fields for name, fields in questions_by_id.items()]
    load_test_batch(warehouse, tmp_path, questions=questions, responses=responses)
    ratings = [row for row in build("fct_ratings") if row["rater_id"] == "default"]
    assert {(row["question_id"], row["response_id"]) for row in ratings if row["rating"] > 3} == {
        ("noisy", "2"),
        ("quiet", "1"),
        ("often", "2"),
        ("level", "2"),
    }
    assert 3 not in [row["rating"] for row in ratings]


def test_a_text_with_no_opinion_gets_a_wide_distribution(warehouse, build, tmp_path):
    texts = "I came in on Tuesday about my knee.", "My daughter drove me there."
    load_test_batch(
        warehouse, tmp_path, questions=QUESTIONS, responses=make_responses(*texts, NEGATIVE_TEXT)
    )
    ratings = build("fct_ratings", raters=[{"rater_id": "always", "level_temperature": 0.1}])
    *neutral_confidences, negative_confidence = get_rater_column("always", ratings, "confidence")
    assert max(neutral_confidences) < 0.7 < negative_confidence
    assert min(get_rater_column("always", ratings, "rating")[:2]) >= 3


def test_custom_anchors_change_the_cross_encoders_ratings(warehouse, build, tmp_path):
    anchors_by_survey = {
        "typical": [NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT],
        "opposed": [POSITIVE_TEXT, NEUTRAL_TEXT, NEGATIVE_TEXT],
        "strict": [NEUTRAL_TEXT, "Pretty good, with a small niggle.", POSITIVE_TEXT],
    }
    for survey, texts in anchors_by_survey.items():
        load_test_batch(
            warehouse,
            tmp_path / survey,
            survey,
            questions=[QUESTIONS[0] | {"scale_min": 1, "scale_max": 3}],
            responses=make_responses("Average, I suppose.", "Superb in every way!"),
            anchors=[
                {"question_id": "q1", "point": point, "text": text}
                for point, text in enumerate(texts, 1)
            ],
        )
    ratings = build("fct_ratings")
    assert get_rater_column("default", ratings, "rating") == [2, 1, 1, 3, 2, 3]
    assert all(get_rater_column("default", ratings, "is_adapted"))


def test_a_rater_on_the_sentence_model_still_abstains(warehouse, build, tmp_path):
    load_test_batch(
        warehouse,
        tmp_path,
        questions=QUESTIONS,
        responses=make_responses("sdkfjh skdjfh wqeoiu", POSITIVE_TEXT),
    )
    ratings = build("fct_ratings", raters=[{"rater_id": "abstaining", "abstains": True}])
    assert get_rater_column("abstaining", ratings, "status") == ["gibberish", "rated"]
    assert get_rater_column("paper", ratings, "status") == ["rated", "rated"]


def test_only_the_cross_encoder_embeds_a_text_once_per_question(warehouse, build, tmp_path):
    load_test_batch(
        warehouse, tmp_path / "a", questions=QUESTIONS, responses=make_responses(NEUTRAL_TEXT)
    )
    load_test_batch(
        warehouse,
        tmp_path / "b",
        "other",
        questions=[QUESTIONS[0] | {"text": "And the food?"}],
        responses=make_responses(NEUTRAL_TEXT),
    )
    requests = [row for row in build("int_embeddings_requested") if not row["is_anchor"]]
    keys = {
        rater: {*get_rater_column(rater, requests, "prompt_key")} for rater in ("default", "paper")
    }
    assert (len(keys["default"]), keys["paper"]) == (2, {0})
