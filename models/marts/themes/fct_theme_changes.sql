with changes as (
    select
        questions.survey_id,
        questions.question_id,
        questions.source,
        questions.segments_key,
        questions.is_scored,
        theme_estimates.theme,
        unnest(theme_estimates.changes, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_theme_estimates_computed') }} as theme_estimates
    inner join {{ ref('int_theme_estimate_hashes') }} as questions using (estimates_key)
)

select
    changes.survey_id,
    changes.question_id,
    changes.theme,
    changes.source,
    changes.baseline_wave,
    changes.wave,
    waves.segment_order as wave_order,
    changes.baseline_share,
    changes.share,
    changes.share_change,
    changes.share_change_ci_low,
    changes.share_change_ci_high,
    changes.adjusted_share_p_value as share_adjusted_p_value,
    coalesce(share_adjusted_p_value < 0.05, false) as is_share_significant,
    changes.baseline_mean,
    changes.mean,
    changes.score_change,
    changes.score_contribution,
    changes.score_contribution_ci_low,
    changes.score_contribution_ci_high,
    if(changes.is_scored, changes.adjusted_p_value, share_adjusted_p_value) as adjusted_p_value,
    if(changes.is_scored, coalesce(changes.adjusted_p_value < 0.05, false), is_share_significant)
        as is_significant,
    cast(row_number() over (
        partition by changes.segments_key, changes.source, changes.wave
        order by
            changes.score_contribution * sign(changes.score_change) desc,
            changes.share_change desc, changes.theme asc
    ) as integer) as cause_order,
    changes.quotes[1]['quote'] as quote,
    changes.quotes[1]['response_id'] as quote_response_id
from changes
inner join {{ ref('int_segments_ordered') }} as waves
    on
        changes.segments_key = waves.segments_key and changes.source = waves.source
        and waves.segment_name = 'wave' and changes.wave = waves.segment_value
