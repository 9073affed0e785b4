select
    {{ question_keys }},
    theme,
    {{ number_label('wave_order', 'wave') }} as wave,
    {{ is_latest_change('wave_order', 'share_change') }} as is_latest_change,
    cause_order,
    baseline_share as share_before,
    share,
    share_change,
    {{ format_verdict('share_change', flag='is_share_significant') }} as share_verdict,
    score_contribution as part,
    {{ format_interval('score_contribution_', '%+.2f') }} as part_interval,
    {{ format_verdict('score_contribution', 'Pulled up', 'Pulled down') }} as verdict,
    coalesce(changes.quote, '') as quote
from {{ join_questions('fct_theme_changes') }} as changes
inner join dim_themes using (survey_id, question_id, theme)
-- A theme with no subject, such as "Other", is no reason.
where not is_general
