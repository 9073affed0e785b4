select
    survey_id,
    question_id,
    response_id,
    rater_id,
    cast(scale_min - 1 + generate_subscripts(probabilities, 1) as integer) as point,
    unnest(probabilities) as probability,
    first_batch_id
from {{ ref('int_ratings_unioned') }}
