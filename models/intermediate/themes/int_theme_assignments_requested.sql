{{ config(materialized='view') }}

with responses as (
    select * from {{ ref('int_responses_enriched') }}
    where text_key != {{ content_key("''") }}
),

classifiers as (
    select distinct
        survey_id,
        question_id,
        classifier_key,
        space_id,
        role
    from {{ ref('int_themes_defined') }}
),

labels as (
    select * from {{ ref('stg_raw__theme_labels') }}
)

select
    {{ combine_keys('responses.response_key', 'classifiers.classifier_key') }}
        as assignment_key,
    classifiers.classifier_key,
    classifiers.space_id,
    classifiers.role,
    responses.response_key,
    responses.first_batch_id,
    responses.text_key,
    responses.text,
    labels.labels
from responses
inner join classifiers using (survey_id, question_id)
-- A label is invalid once its response's text is corrected.
left join labels using (survey_id, question_id, response_id, text_key)
