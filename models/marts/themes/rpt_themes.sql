with estimates as (
    select
        questions.survey_id,
        questions.question_id,
        questions.source,
        questions.segments_key,
        theme_estimates.theme,
        unnest(theme_estimates.levels, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_theme_estimates_computed') }} as theme_estimates
    inner join {{ ref('int_theme_estimate_hashes') }} as questions using (estimates_key)
)

select
    estimates.survey_id,
    estimates.question_id,
    estimates.theme,
    questions.text as question,
    estimates.source,
    coalesce(estimates.segment_name, 'everyone') as segment_name,
    coalesce(estimates.segment_value, 'everyone') as segment_value,
    coalesce(segments.segment_title, 'Everyone') as segment_title,
    coalesce(segments.segment_order, 1) as segment_order,
    segments.starts_on,
    themes.theme_order,
    themes.is_emerging,
    estimates.response_count,
    estimates.answer_count,
    estimates.share,
    estimates.share_ci_low,
    estimates.share_ci_high,
    estimates.share_estimator,
    estimates.mean,
    estimates.mean_ci_low,
    estimates.mean_ci_high,
    estimates.is_too_small,
    estimates.note
from estimates
inner join {{ ref('dim_themes') }} as themes using (survey_id, question_id, theme)
inner join {{ ref('stg_raw__questions') }} as questions using (survey_id, question_id)
left join {{ ref('int_segments_ordered') }} as segments
    using (segments_key, source, segment_name, segment_value)
order by
    estimates.survey_id, estimates.question_id, estimates.source, themes.theme_order,
    estimates.segment_name nulls first, segments.segment_order
