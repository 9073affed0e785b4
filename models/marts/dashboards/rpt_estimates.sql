select
    estimates.survey_id,
    estimates.question_id,
    questions.text as question,
    questions.family,
    questions.scale_min || ' to ' || questions.scale_max as scale,
    estimates.source,
    coalesce(estimates.segment_name, 'everyone') as segment_name,
    coalesce(estimates.segment_value, 'everyone') as segment_value,
    estimates.estimator,
    estimates.response_count,
    estimates.label_count,
    estimates.is_too_small,
    estimates.note,
    {% for metric in ['mean', 'top_box', 'top_two_box', 'nps'] %}
        max(case when metric = '{{ metric }}' then estimate end) as {{ metric }},
        max(case when metric = '{{ metric }}' then ci_low end) as {{ metric }}_ci_low,
        max(case when metric = '{{ metric }}' then ci_high end)
            as {{ metric }}_ci_high,
    {% endfor %}
    estimates.rater_id,
    coalesce(estimates.segment_title, 'Everyone') as segment_title,
    coalesce(estimates.segment_order, 1) as segment_order,
    estimates.starts_on
from {{ ref('fct_question_estimates') }} as estimates
inner join {{ ref('dim_questions') }} as questions using (survey_id, question_id)
where estimates.is_recommended
group by all
order by survey_id, question_id, source, segment_name, segment_order
