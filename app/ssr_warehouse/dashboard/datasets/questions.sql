{% set answered %}
    (
        select
            survey_id,
            question_id,
            source,
            sum(count(*)) over (partition by survey_id, question_id) as answers
        from dim_responses
        group by survey_id, question_id, source
    )
{% endset %}
{# Superset 6.1 starts each filter before those above it have a value. With one order for all of
   them, they still start on the same row: people's answers to the first survey's largest question. #}
select
    {{ question_keys }},
    row_number() over (order by survey_id, answers desc, label, source desc) as sort_order
from {{ join_questions(answered) }}
