select
    survey_id,
    question_id,
    origin,
    anchor_set,
    anchor_count,
    anchor_point,
    text
from {{ ref('int_anchor_candidates_ranked') }}
