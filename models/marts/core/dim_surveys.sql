with questions as (
    select
        survey_id,
        count(*) as question_count
    from {{ ref('stg_raw__questions') }}
    group by survey_id
),

responses as (
    select
        survey_id,
        count(*) as response_count,
        count(reference_rating) as reference_count
    from {{ ref('stg_raw__responses') }}
    group by survey_id
)

select
    questions.survey_id,
    questions.question_count,
    coalesce(responses.response_count, 0) as response_count,
    coalesce(responses.reference_count, 0) as reference_count,
    definitions.primary_rater
from questions
left join {{ ref('stg_raw__definitions') }} as definitions using (survey_id)
left join responses using (survey_id)
