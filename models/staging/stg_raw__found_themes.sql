select
    survey_id,
    question_id,
    theme,
    keywords,
    example_keys,
    sample_id,
    batch_id
from {{ source('raw', 'found_themes') }}
