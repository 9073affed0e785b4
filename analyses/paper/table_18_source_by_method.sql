-- Is generated text harder to rate than human text?
select
    survey_id,
    rater_id,
    source,
    method,
    exact_share_gain,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_source_comparison') }}
order by all
