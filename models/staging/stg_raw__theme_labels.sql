select
    survey_id,
    question_id,
    response_id,
    text_key,
    themes as labels,
    row_key as label_key
from {{ source('raw', 'theme_labels') }}
where replaced_in is null
