select
    accuracy.survey_id,
    accuracy.rater_id,
    accuracy.source,
    accuracy.scale_points,
    raters.method,
    raters.model,
    accuracy.family,
    accuracy.scored_count,
    accuracy.exact_count,
    accuracy.exact_share,
    accuracy.exact_ci_low,
    accuracy.exact_ci_high,
    accuracy.within_one_count,
    accuracy.within_one_share,
    accuracy.within_one_ci_low,
    accuracy.within_one_ci_high,
    accuracy.mae,
    accuracy.bias
from {{ ref('fct_domain_accuracy') }} as accuracy
inner join {{ ref('dim_raters') }} as raters using (rater_id)
