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
    row_count,
    new_row_count,
    unchanged_row_count,
    corrected_row_count,
    case
        when row_count is not null then cast(list_sum(map_values(exclusions) || [0]) as bigint)
    end as excluded_row_count,
    erased_row_count,
    cast(exclusions as json) as exclusion_reasons
from {{ ref('stg_raw__batches') }}
