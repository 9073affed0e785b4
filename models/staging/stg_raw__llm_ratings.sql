with ratings as (
    select
        *,
        true as is_recorded
    from {{ source('raw', 'recorded_ratings') }}
    where replaced_in is null
    union all by name
    select
        *,
        false as is_recorded
    from {{ source('raw', 'llm_ratings') }}
)

select
    survey_id,
    question_id,
    response_id,
    rater_id,
    model,
    prompt_variant,
    with_question,
    run,
    text_key,
    scale_min,
    scale_max,
    status,
    rating,
    confidence,
    is_recorded,
    temperature,
    settings_key
from ratings
