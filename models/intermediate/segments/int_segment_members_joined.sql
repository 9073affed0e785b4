{{ config(materialized='view') }}

select
    ordered.*,
    gathered.response_keys
from {{ ref('int_segments_ordered') }} as ordered
inner join {{ ref('int_segments_extracted') }} as gathered
    using (segments_key, source, segment_name, segment_value)
