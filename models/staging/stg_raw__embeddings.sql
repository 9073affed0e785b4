select
    rowid as vector_row,
    space_id,
    role,
    text_key,
    prompt_key,
    vector,
    screening
from {{ source('raw', 'embeddings') }}
