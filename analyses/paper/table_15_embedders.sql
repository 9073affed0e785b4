-- How do embedders compare, each at its best temperature?
select
    survey_id,
    rater_id,
    source,
    model,
    mode,
    best_temperature,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_embedder_comparison') }}
order by all
