select
    batch_id,
    survey_id,
    source_path,
    content_hash,
    file_hashes,
    response_count,
    changed_response_count,
    loader_version,
    loaded_at,
    wave,
    titles
from {{ source('raw', 'batches') }}
