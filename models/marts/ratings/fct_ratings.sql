select
    survey_id,
    question_id,
    response_id,
    rater_id,
    status,
    rating,
    expected_rating,
    confidence,
    reference_rating,
    source,
    family,
    scale_points,
    rating_condition,
    is_adapted,
    anchors_version,
    first_batch_id
from {{ ref('int_responses_rated') }}
