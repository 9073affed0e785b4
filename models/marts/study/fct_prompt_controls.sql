with accuracy as (
    select * from {{ ref('fct_rater_accuracy') }}
),

raters as (
    select * from {{ ref('int_raters_defined') }}
    where method = 'llm'
)

select
    accuracy.survey_id,
    accuracy.rater_id,
    accuracy.source,
    accuracy.scale_points,
    raters.model,
    raters.prompt_variant,
    raters.with_question,
    raters.run,
    accuracy.* exclude (survey_id, rater_id, source, scale_points)
from accuracy
inner join raters using (rater_id)
