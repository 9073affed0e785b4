select
    survey_id,
    question_id,
    text,
    family,
    scale_min,
    scale_max,
    low_label,
    high_label,
    resolved_by,
    is_reversed,
    direction_basis,
    source_row,
    batch_id,
    row_key as question_key,
    resolved_by != 'unscored' as is_scored,
    scale_max - scale_min + 1 as scale_points
from {{ source('raw', 'questions') }}
where replaced_in is null
