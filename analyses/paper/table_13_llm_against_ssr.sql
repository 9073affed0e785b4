-- How do LLM raters and SSR compare on human text?
select
    survey_id,
    rater_id,
    source,
    bias,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_rater_accuracy') }}
where source = 'human'
order by all
