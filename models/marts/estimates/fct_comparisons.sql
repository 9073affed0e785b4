with segment_comparisons as (
    select
        estimates_key,
        unnest(comparisons, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_estimates_computed') }}
)

select
    questions.survey_id,
    questions.question_id,
    questions.source,
    segment_comparisons.segment_name,
    segment_comparisons.segment_value,
    segment_comparisons.metric,
    segment_comparisons.estimator,
    segment_comparisons.baseline_value,
    segment_comparisons.difference,
    segment_comparisons.difference_ci_low as ci_low,
    segment_comparisons.difference_ci_high as ci_high,
    segment_comparisons.p_value,
    segment_comparisons.adjusted_p_value,
    segment_comparisons.adjusted_p_value < 0.05 as is_significant,
    questions.rater_id,
    segments.segment_title,
    segments.segment_order
from segment_comparisons
inner join {{ ref('int_estimate_hashes') }} as questions using (estimates_key)
inner join {{ ref('int_segments_ordered') }} as segments
    using (segments_key, source, segment_name, segment_value)
