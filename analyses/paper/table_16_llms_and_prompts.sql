-- How do LLMs and their prompts compare?
select
    survey_id,
    rater_id,
    source,
    model,
    prompt_variant,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_prompt_controls') }}
where coalesce(with_question, true)
order by all
