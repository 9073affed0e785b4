with rules as (
    select * from {{ ref('int_themes_defined') }}
),

estimates as (
    select
        questions.survey_id,
        questions.question_id,
        questions.source,
        theme_estimates.*,
        list_filter(theme_estimates.quotes, lambda candidate: candidate['kind'] = 'typical')[1]
            as typical_quote
    from {{ ref('int_theme_estimates_computed') }} as theme_estimates
    inner join {{ ref('int_theme_estimate_hashes') }} as questions using (estimates_key)
),

themes as (
    select
        survey_id,
        question_id,
        theme,
        min(origin) as origin,
        string_agg(distinct description, ' ' order by description) as description,
        string_agg(nullif(array_to_string(keywords, ', '), ''), ' | ' order by rule_order)
            as keywords
    from rules
    group by all
),

totals as (
    select
        survey_id,
        question_id,
        theme,
        bool_or(is_general) as is_general,
        sum(answer_count) as answer_count,
        sum(label_count) as label_count,
        sum(predicted_positive_count) as predicted_positive_count,
        sum(true_positive_count) as true_positive_count,
        -- Human responses take precedence over generated ones: 'human' sorts after 'generated'.
        arg_max(emerged_in_wave, source) as emerged_in_wave,
        arg_max(typical_quote, source) as typical_quote
    from estimates
    group by all
)

select
    survey_id,
    question_id,
    theme,
    themes.origin,
    themes.description,
    themes.keywords,
    cast(row_number() over (
        partition by survey_id, question_id order by totals.answer_count desc, theme asc
    ) as integer) as theme_order,
    cast(coalesce(totals.answer_count, 0) as bigint) as answer_count,
    coalesce(totals.is_general, false) as is_general,
    totals.emerged_in_wave is not null as is_emerging,
    totals.emerged_in_wave,
    totals.typical_quote['quote'] as quote,
    totals.typical_quote['response_id'] as quote_response_id,
    cast(totals.label_count as bigint) as label_count,
    totals.true_positive_count / nullif(totals.predicted_positive_count, 0) as precision,
    totals.true_positive_count / nullif(totals.label_count, 0) as recall
from themes
left join totals using (survey_id, question_id, theme)
