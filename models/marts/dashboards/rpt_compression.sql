select
    pairs.survey_id,
    pairs.source,
    pairs.scale_points,
    pairs.rater_id,
    raters.method,
    raters.model,
    pairs.baseline_rater_id,
    baselines.method as baseline_method,
    baselines.model as baseline_model,
    pairs.paired_count,
    pairs.verdict,
    pairs.variance_ratio,
    pairs.variance_ratio_ci_low,
    pairs.variance_ratio_ci_high,
    pairs.spread_ratio,
    pairs.baseline_spread_ratio,
    pairs.bias,
    pairs.baseline_bias,
    pairs.error_correlation,
    pairs.error_correlation_ci_low,
    pairs.error_correlation_ci_high
from {{ ref('fct_compression') }} as pairs
inner join {{ ref('dim_raters') }} as raters on pairs.rater_id = raters.rater_id
inner join {{ ref('dim_raters') }} as baselines on pairs.baseline_rater_id = baselines.rater_id
