with pairs as (
    select * from {{ ref('int_errors_paired') }}
),

tests as (
    select * from {{ ref('int_error_spreads_tested') }}
),

variances as (
    select
        survey_id,
        source,
        scale_points,
        rater_id,
        baseline_rater_id,
        cast(sum(response_count) as bigint) as paired_count,
        {{ counted_variance('signed_error', 'response_count') }} as error_variance,
        {{ counted_variance('baseline_error', 'response_count') }} as baseline_error_variance
    from pairs
    group by all
)

select
    variances.survey_id,
    variances.source,
    variances.scale_points,
    variances.rater_id,
    variances.baseline_rater_id,
    variances.paired_count,
    variances.error_variance,
    variances.baseline_error_variance,
    tests.levene_statistic,
    tests.levene_p_value,
    tests.untested_reason,
    variances.error_variance / nullif(variances.baseline_error_variance, 0) as variance_ratio
from variances
inner join tests using (survey_id, source, scale_points, rater_id, baseline_rater_id)
