{{ config(materialized='view') }}

with responses as (
    select * from {{ ref('int_responses_enriched') }}
    where is_scored
),

llm_ratings as (
    select * from {{ ref('stg_raw__llm_ratings') }}
),

response_ratings as (
    select
        responses.*,
        llm_ratings.rater_id,
        llm_ratings.model,
        llm_ratings.rating,
        llm_ratings.confidence,
        case
            when {{ is_outdated('llm_ratings', 'responses') }} then 'outdated'
            else llm_ratings.status
        end as status
    from responses
    inner join llm_ratings using (survey_id, question_id, response_id)
)

select
    {{ combine_keys(
        'response_key', hash_values(['rater_id', 'status', 'rating', 'confidence', 'model'])
    ) }} as rating_key,
    rater_id,
    {{ render_response_columns() }},
    status,
    case
        when source = 'human' then 'independent'
        when generator_model is null then 'unknown_generator'
        when {{ normalize_model_name('model') }} = {{ normalize_model_name('generator_model') }}
            then 'within_model'
        else 'cross_model'
    end as rating_condition,
    case when status = 'rated' then rating end as rating,
    case when status = 'rated' then cast(rating as double) end as expected_rating,
    case when status = 'rated' then confidence end as confidence
from response_ratings
