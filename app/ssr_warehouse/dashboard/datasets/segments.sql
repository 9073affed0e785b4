select
    {{ question_keys }},
    segment_title as attribute,
    concat(segment_title, ': ', segment_value) as segment,
    segment_order,
    response_count as answers,
    mean as score,
    {{ format_interval('mean_') }} as score_interval,
    top_two_box
from {{ join_questions('rpt_estimates') }}
where segment_name not in ('everyone', 'wave')
