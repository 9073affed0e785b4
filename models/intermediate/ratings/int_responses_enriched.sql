{{ config(materialized='view') }}

with responses as (
    select * from {{ ref('stg_raw__responses') }}
),

questions as (
    select * from {{ ref('stg_raw__questions') }}
)

select
    responses.* exclude (row_key),
    questions.family,
    questions.scale_min,
    questions.scale_max,
    questions.scale_points,
    questions.is_reversed,
    questions.is_scored,
    responses.case_id is not null as has_case,
    -- Responses to one case, or else by one respondent, are correlated and form a cluster. A null
    -- key means that the response is independent.
    case
        when responses.case_id is not null
            then {{ hash_values(['responses.question_id', 'responses.case_id']) }}
        when responses.respondent_id is not null then {{ content_key('responses.respondent_id') }}
    end as cluster_key,
    {{ combine_keys('responses.row_key', 'questions.question_key') }} as response_key
from responses
inner join questions using (survey_id, question_id)
