with trends as (
    select
        estimates_key,
        unnest(trends, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_estimates_computed') }}
),

segments as (
    select * from {{ ref('int_segments_ordered') }}
)

select
    questions.survey_id,
    questions.question_id,
    questions.source,
    questions.rater_id,
    trends.segment_name,
    segments.segment_title,
    trends.segment_value,
    segments.segment_order,
    trends.wave,
    waves.segment_order as wave_order,
    waves.starts_on,
    trends.metric,
    trends.estimator,
    trends.estimate,
    trends.ci_low,
    trends.ci_high,
    trends.response_count,
    trends.label_count,
    trends.baseline_wave,
    trends.difference as change,
    trends.difference_ci_low as change_ci_low,
    trends.difference_ci_high as change_ci_high,
    trends.p_value,
    trends.adjusted_p_value,
    trends.adjusted_p_value < 0.05 as is_significant
from trends
inner join {{ ref('int_estimate_hashes') }} as questions using (estimates_key)
inner join segments using (segments_key, source, segment_name, segment_value)
inner join segments as waves
    on
        questions.segments_key = waves.segments_key and questions.source = waves.source
        and waves.segment_name = 'wave' and trends.wave = waves.segment_value
