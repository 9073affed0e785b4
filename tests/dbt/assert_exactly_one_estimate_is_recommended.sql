select
    survey_id,
    question_id,
    source,
    segment_name,
    segment_value,
    metric
from {{ ref('fct_question_estimates') }}
group by all
having count(case when is_recommended then 1 end) != 1
