select
    survey_id,
    nullif(question_id, '') as question_id,
    themes,
    batch_id
from {{ source('raw', 'codebooks') }}
where replaced_in is null
