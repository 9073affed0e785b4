-- Does a temperature selected on other families generalize?
select
    survey_id,
    rater_id,
    source,
    family,
    temperature,
    train_exact_share,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_domain_validation') }}
order by all
