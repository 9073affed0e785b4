select
    {{ question_keys }},
    scale,
    rater_id as rater,
    estimator,
    response_count as answers,
    label_count as labels,
    mean as score,
    {{ format_interval('mean_') }} as score_interval,
    coalesce(note, '') as note
from {{ join_questions('rpt_estimates') }}
where segment_name = 'everyone'
