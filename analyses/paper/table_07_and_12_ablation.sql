-- Do asymmetric embedding and question-prefixed anchors help?
select
    survey_id,
    rater_id,
    source,
    mode,
    with_question,
    exact_share_gain,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_ablation') }}
order by all
