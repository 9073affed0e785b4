with attribute_entries as (
    select
        survey_id,
        row_key as targets_key,
        unnest(map_entries(cast(shares as map (varchar, map (varchar, double))))) as attribute
    from {{ source('raw', 'targets') }}
    where replaced_in is null
),

value_entries as (
    select
        survey_id,
        targets_key,
        attribute['key'] as segment_name,
        unnest(map_entries(attribute['value'])) as share
    from attribute_entries
)

select
    survey_id,
    targets_key,
    segment_name,
    share['key'] as segment_value,
    share['value'] as target_share
from value_entries
