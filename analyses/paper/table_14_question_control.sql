-- Does an LLM need to see the question?
select
    survey_id,
    rater_id,
    source,
    model,
    with_question,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_prompt_controls') }}
order by all
