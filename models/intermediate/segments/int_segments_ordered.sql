with segments as (
    select * from {{ ref('int_segments_extracted') }}
),

waves as (
    select * from {{ ref('int_wave_names_parsed') }}
),

title_entries as (
    select
        survey_id,
        batch_id,
        unnest(map_entries(cast(titles as map (varchar, varchar)))) as title
    from {{ ref('stg_raw__batches') }}
),

latest_titles as (
    select
        survey_id,
        title['key'] as segment_name,
        arg_max(title['value'], batch_id) as segment_title
    from title_entries
    group by all
)

select
    segments.* exclude (first_batch_id, first_row, response_keys),
    waves.starts_on,
    len(segments.response_keys) as response_count,
    coalesce(
        nullif(latest_titles.segment_title, segment_name),
        upper(left(segment_name, 1)) || replace(substr(segment_name, 2), '_', ' ')
    ) as segment_title,
    cast(row_number() over (
        partition by segments_key, source, segment_name
        order by
            not segments.is_reported,
            waves.configured_index,
            waves.calendar_sort_key,
            waves.numeric_sort_key,
            case when segment_name = 'wave' then (segments.first_batch_id, segments.first_row) end,
            {{ build_natural_sort_key('segment_value') }},
            segment_value
    ) as integer) as segment_order
from segments
left join latest_titles using (survey_id, segment_name)
left join waves using (segments_key, source, segment_name, segment_value)
