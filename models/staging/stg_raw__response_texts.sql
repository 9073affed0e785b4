select
    survey_id,
    question_id,
    text_key,
    any_value(text) as text,
    bool_or(replaced_in is null) as is_current
from {{ source('raw', 'responses') }}
where text != ''
group by all
