{{ config(materialized='view') }}

with estimates as (
    select
        estimates_key,
        unnest(levels, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_estimates_computed') }}
)

select
    questions.survey_id,
    questions.question_id,
    questions.source,
    questions.rater_id,
    questions.is_primary,
    questions.is_reversed,
    questions.panel_key,
    estimates.* exclude (estimates_key),
    segments.segment_title,
    segments.segment_order,
    segments.starts_on
from estimates
inner join {{ ref('int_estimate_hashes') }} as questions using (estimates_key)
left join {{ ref('int_segments_ordered') }} as segments
    using (segments_key, source, segment_name, segment_value)
