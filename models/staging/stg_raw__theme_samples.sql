select
    survey_id,
    question_id,
    sample_id,
    text_keys,
    is_for_codebook
from {{ source('raw', 'theme_samples') }}
