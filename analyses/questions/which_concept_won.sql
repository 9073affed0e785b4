-- Concepts by their mean, with the number of concepts whose mean is significantly lower.
with wins as (
    select
        survey_id,
        question_id,
        source,
        case when difference > 0 then segment_value else baseline_value end as segment_value,
        count(*) as beaten_count
    from {{ ref('fct_comparisons') }}
    where segment_name = 'concept' and metric = 'mean' and is_significant
    group by all
)

select
    estimates.survey_id,
    estimates.question_id,
    estimates.source,
    estimates.segment_value as concept,
    estimates.mean,
    estimates.mean_ci_low,
    estimates.mean_ci_high,
    coalesce(wins.beaten_count, 0) as beaten_count
from {{ ref('rpt_estimates') }} as estimates
left join wins using (survey_id, question_id, source, segment_value)
where estimates.segment_name = 'concept'
order by estimates.survey_id asc, estimates.question_id asc, estimates.mean desc
