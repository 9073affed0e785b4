select
    {{ question_keys }},
    theme,
    case when is_emerging then 'Emerging' else '' end as status,
    answer_count as answers,
    share,
    {{ format_share_interval('share_') }} as share_interval,
    mean as score,
    {{ format_interval('mean_') }} as score_interval,
    coalesce(quote, '') as quote
from {{ join_questions('rpt_themes') }} as themes
left join (select * from fct_theme_quotes where kind = 'typical' and quote_order = 1) as quotes
    using (survey_id, question_id, source, theme)
where segment_name = 'everyone'
