select
    {{ question_keys }},
    {{ number_label('waves.segment_order', 'segment_value') }} as wave,
    {{ is_latest_change('waves.segment_order', 'difference') }} as is_latest_change,
    baseline_value as compared_with,
    coalesce(cast(starts_on as varchar), '') as starts_on,
    response_count as answers,
    mean as score,
    mean_ci_low as lower_limit,
    mean_ci_high as upper_limit,
    {{ format_interval('mean_') }} as score_interval,
    difference as change,
    {{ format_interval('', '%+.2f') }} as change_interval,
    {{ format_verdict('difference') }} as verdict
from {{ join_questions('rpt_estimates') }} as waves
left join (select * from fct_comparisons where metric = 'mean') as changes
    using (survey_id, question_id, source, segment_name, segment_value)
where segment_name = 'wave'
