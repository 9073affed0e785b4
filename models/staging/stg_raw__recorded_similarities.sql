select
    survey_id,
    question_id,
    response_id,
    rater_id,
    model,
    mode,
    with_question,
    anchor_set,
    run,
    text_key,
    scale_min,
    scale_max,
    similarities,
    row_key as similarity_key
from {{ source('raw', 'recorded_similarities') }}
where replaced_in is null
