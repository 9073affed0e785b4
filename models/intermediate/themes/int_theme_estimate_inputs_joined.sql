{{ config(materialized='view') }}

with questions as (
    select * from {{ ref('int_theme_estimate_hashes') }}
),

inputs as (
    select
        score_inputs.* replace (questions.estimates_key as estimates_key),
        questions.classifier_key
    from {{ ref('int_estimate_inputs_joined') }} as score_inputs
    inner join questions
        on
            score_inputs.estimates_key = questions.scores_key
            and score_inputs.survey_id = questions.survey_id
    union all by name
    select
        questions.estimates_key,
        questions.classifier_key,
        responses.survey_id,
        responses.response_key,
        responses.weight,
        responses.first_batch_id,
        false as is_randomly_sampled,
        length(responses.text) as text_length,
        {{ compute_respondent_key('responses') }} as respondent_key
    from {{ ref('int_responses_enriched') }} as responses
    inner join questions using (survey_id, question_id, source)
    where responses.weight > 0 and not questions.is_scored
)

select
    inputs.* exclude (classifier_key),
    assignments.themes,
    assignments.strengths,
    assignments.predicted_themes
from inputs
left join {{ ref('int_themes_assigned') }} as assignments using (classifier_key, response_key)
