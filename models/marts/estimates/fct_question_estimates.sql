select
    survey_id,
    question_id,
    source,
    segment_name,
    segment_value,
    metric,
    estimator,
    estimate,
    ci_low,
    ci_high,
    is_recommended,
    response_count,
    label_count,
    effective_count,
    is_too_small,
    note,
    rater_id,
    segment_title,
    segment_order,
    starts_on,
    sampling_margin
from {{ ref('int_estimates_unnested') }}
where is_primary
