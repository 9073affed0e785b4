{{ config(materialized='view') }}

with wave_order_hashes as (
    select
        segments_key,
        {{ aggregate_keys('(source, segment_value, segment_order)') }} as order_key
    from {{ ref('int_segments_ordered') }}
    where segment_name = 'wave'
    group by segments_key
)

select
    questions.*,
    scales.family,
    scales.scale_min,
    scales.scale_max,
    scales.is_reversed,
    scales.is_scored,
    {{ var('min_segment_size') }} as min_segment_size,
    {{ hash_values(['source', 'segments_key', 'order_key', var('min_segment_size')]) }}
        as answers_key
from {{ ref('int_question_hashes') }} as questions
inner join {{ ref('stg_raw__questions') }} as scales using (survey_id, question_id)
left join wave_order_hashes using (segments_key)
