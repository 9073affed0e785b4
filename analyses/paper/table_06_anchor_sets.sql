-- Which anchor sets spread the similarities, and does that improve accuracy?
select
    survey_id,
    rater_id,
    source,
    anchor_sets,
    similarity_spread,
    inter_anchor_similarity,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_anchor_set_comparison') }}
order by all
