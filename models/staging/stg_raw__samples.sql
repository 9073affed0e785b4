select
    survey_id,
    question_id,
    response_id,
    text_key,
    sample_id
from {{ source('raw', 'samples') }}
