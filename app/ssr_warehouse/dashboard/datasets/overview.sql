-- No column is named after the question or source filter, so neither applies.
select
    survey_id as survey,
    question as wording,
    source as answered_by,
    scale,
    response_count as answers,
    mean as score,
    {{ format_interval('mean_') }} as score_interval,
    top_two_box,
    nps
from rpt_estimates
where segment_name = 'everyone'
