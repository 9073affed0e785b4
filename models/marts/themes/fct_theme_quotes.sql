with quotes as (
    select
        questions.survey_id,
        questions.question_id,
        questions.source,
        theme_estimates.theme,
        unnest(theme_estimates.quotes, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_theme_estimates_computed') }} as theme_estimates
    inner join {{ ref('int_theme_estimate_hashes') }} as questions using (estimates_key)
)

select
    survey_id,
    question_id,
    theme,
    source,
    kind,
    quote_order,
    response_id,
    quote,
    score
from quotes
