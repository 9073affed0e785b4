select
    {{ question_keys }},
    segment_title as attribute,
    concat(segment_title, ': ', segment_value) as segment,
    {{ number_label('wave_order', 'wave') }} as wave,
    baseline_wave as compared_with,
    {{ is_latest_change('wave_order', 'change') }} as is_latest_change,
    response_count as answers,
    estimate as score,
    change,
    {{ format_interval('change_', '%+.2f') }} as change_interval,
    adjusted_p_value,
    {{ format_verdict('change') }} as verdict
from {{ join_questions('fct_segment_trends') }}
where metric = 'mean'
