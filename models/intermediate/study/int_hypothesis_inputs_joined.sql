with surveys as (
    {{ select_changed_surveys(ref('int_survey_hashes'), 'studied') }}
),

runs as (
    select * from {{ ref('int_rater_runs_selected') }}
    inner join surveys using (survey_id)
),

-- Every test involves an LLM or generated text, so other surveys pass no rows to Python.
tested_surveys as (
    select distinct survey_id
    from runs
    where method = 'llm' or source = 'generated'
),

ratings as (
    select * from {{ ref('int_ratings_unioned') }}
    inner join tested_surveys using (survey_id)
    where rating is not null
)

select
    runs.survey_key,
    runs.survey_id,
    runs.source,
    runs.rater_id,
    runs.configuration,
    runs.method,
    ratings.response_key,
    ratings.question_id,
    ratings.case_id,
    ratings.persona,
    ratings.scale_points,
    ratings.rating,
    ratings.reference_rating,
    ratings.confidence,
    coalesce(ratings.cluster_key, ratings.response_key) as sampling_unit_key
from ratings
inner join runs using (survey_id, source, rater_id)
