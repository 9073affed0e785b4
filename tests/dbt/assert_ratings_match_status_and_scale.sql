select
    survey_id,
    question_id,
    response_id,
    rater_id
from {{ ref('int_ratings_unioned') }}
where
    (status = 'rated') != (rating is not null)
    or rating not between scale_min and scale_min + scale_points - 1
    or expected_rating not between scale_min - 1e-9 and scale_min + scale_points - 1 + 1e-9
    or confidence not between 0 and 1
