-- Does a model rate its own text better than others do?
select
    survey_id,
    rater_id,
    source,
    rating_condition,
    bias,
    error_variance,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_condition_comparison') }}
where source = 'generated'
order by all
