select
    survey_id,
    rater_id,
    source,
    scale_points,
    reference_rating,
    point,
    scored_count,
    mean_similarity
from {{ ref('int_similarities_averaged') }}
