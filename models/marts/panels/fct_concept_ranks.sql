select
    survey_id,
    question_id,
    source,
    rater_id,
    is_primary,
    segment_value as concept,
    rank() over (
        partition by survey_id, question_id, source, rater_id
        order by if(is_reversed, estimate, -estimate)
    ) as concept_rank,
    estimator,
    estimate as mean,
    ci_low as mean_ci_low,
    ci_high as mean_ci_high,
    response_count
from {{ ref('int_estimates_unnested') }}
where segment_name = 'concept' and metric = 'mean' and is_recommended and estimate is not null
