select
    survey_id,
    text
from {{ source('raw', 'theme_words') }}
