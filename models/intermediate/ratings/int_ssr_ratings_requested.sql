{{ config(materialized='view') }}

with responses as (
    select * from {{ ref('int_responses_enriched') }}
    where is_scored
),

raters as (
    select
        *,
        {{ hash_values([
            'rater_id', 'mapping', 'normalization', 'temperature', 'epsilon', 'level_temperature',
            'abstains', 'screening_space_id',
        ]) }} as mapping_key
    from {{ ref('int_raters_defined') }}
),

question_raters as (
    select * from {{ ref('int_question_raters_resolved') }}
),

recorded as (
    select * from {{ ref('stg_raw__recorded_similarities') }}
),

requests as (
    select
        responses.*,
        question_raters.* exclude (survey_id, question_id, anchor_role),
        raters.mapping_key,
        {{ combine_keys(
            combine_keys('responses.text_key', 'question_raters.prompt_key'),
            'question_raters.anchors_key'
        ) }} as similarity_key,
        case
            when responses.text_key = {{ content_key("''") }} then 'empty_text'
            when question_raters.anchors_key is null then 'no_anchors'
        end as skip_reason
    from responses
    inner join question_raters using (survey_id, question_id)
    inner join raters on question_raters.rater_id = raters.rater_id
    where responses.reference_rating is not null or not raters.labelled_only
    union all by name
    select
        responses.*,
        raters.rater_id,
        raters.mapping_key,
        recorded.similarity_key,
        case when {{ is_outdated('recorded', 'responses') }} then 'outdated' end as skip_reason
    from responses
    inner join recorded using (survey_id, question_id, response_id)
    inner join raters on recorded.rater_id = raters.embedder
    where responses.reference_rating is not null or not raters.labelled_only
)

select
    *,
    {{ combine_keys(
        combine_keys('response_key', 'mapping_key'), 'coalesce(similarity_key, 0)'
    ) }} as rating_key
from requests
