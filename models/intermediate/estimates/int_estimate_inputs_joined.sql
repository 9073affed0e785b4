{{ config(materialized='view') }}

with questions as (
    select * from {{ ref('int_estimate_hashes') }}
),

responses as (
    select * from {{ ref('int_responses_enriched') }}
),

ratings as (
    select * from {{ ref('int_ratings_unioned') }}
),

samples as (
    select * from {{ ref('int_sample_labels_accepted') }}
)

select
    questions.estimates_key,
    responses.survey_id,
    responses.response_key,
    responses.weight,
    responses.first_batch_id,
    case
        when ratings.rating is not null then coalesce(
            ratings.probabilities,
            {{ interpolate_distribution('rating', 'responses.scale_min', 'responses.scale_max') }}
        )
    end as probabilities,
    -- A generated text's reference rating is the level in its prompt, not a measurement.
    case
        when responses.source = 'human' then responses.reference_rating - responses.scale_min
    end as reference,
    samples.response_id is not null as is_randomly_sampled,
    length(responses.text) as text_length,
    {{ compute_respondent_key('responses') }} as respondent_key
from responses
inner join questions using (survey_id, question_id, source)
left join ratings using (survey_id, response_key, rater_id)
left join samples
    on
        responses.survey_id = samples.survey_id and responses.question_id = samples.question_id
        and responses.response_id = samples.response_id
where responses.weight > 0
