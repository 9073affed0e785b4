{{ config(materialized='view') }}

with waves as (
    select
        * exclude (response_keys),
        strip_accents(lower(segment_value)) as wave_name
    from {{ ref('int_segments_extracted') }}
    where segment_name = 'wave'
),

definitions as (
    select * from {{ ref('stg_raw__definitions') }}
),

date_parts as (
    select
        *,
        {{ extract_integer('wave_name', '(?:^|[^0-9])((?:19|20)[0-9]{2})(?:[^0-9]|$)') }}
            as full_year,
        {{ extract_integer('wave_name', '[^0-9]([0-9]{2})$') }} as short_year,
        -- Year 4 is the sentinel for a name with no year. It is a leap year, so 29 Feb parses.
        coalesce(full_year, 2000 + short_year, 4) as year_number,
        {{ parse_month('wave_name') }} as month_number,
        case
            when full_year is not null or short_year is null
                then {{ extract_integer('wave_name', '(?:^|[^0-9])([0-9]{1,2})(?:[^0-9]|$)') }}
        end as day_number,
        coalesce(
            3 * {{ extract_integer('wave_name', '(?:^|[^a-z])q([1-4])(?:[^0-9]|$)') }} - 2,
            6 * {{ extract_integer('wave_name', '(?:^|[^a-z])h([12])(?:[^0-9]|$)') }} - 5
        ) as period_start_month,
        {{ extract_integer('wave_name', '^[0-9]{4}-?w([0-9]{1,2})$') }} as week_number,
        translate(regexp_extract(wave_name, '^([0-9./-]+)(t?[ 0-9:]+)?$', 1), './', '--')
            as numeric_date
    from waves
),

date_candidates as (
    select
        *,
        coalesce(
            cast(date_trunc('week', make_date(full_year, 1, 4)) as date) + 7 * (week_number - 1),
            case
                when regexp_matches(numeric_date, '^[0-9]{4}(-|$)|^[0-9]+-[0-9]{4}$')
                    then cast(
                        try_strptime(numeric_date, ['%Y-%m-%d', '%Y-%m', '%m-%Y', '%Y']) as date
                    )
            end,
            try(make_date(year_number, month_number, coalesce(day_number, 1))),
            make_date(year_number, period_start_month, 1)
        ) as unambiguous_date,
        cast(try_strptime(numeric_date, ['%d-%m-%y', '%d-%m-%Y']) as date) as day_first_date,
        cast(try_strptime(numeric_date, ['%m-%d-%y', '%m-%d-%Y']) as date) as month_first_date
    from date_parts
),

wave_dates as (
    select
        *,
        -- An ambiguous date such as 3/4/2027 takes the format that parses more of the series'
        -- names, or else the format that makes every wave start on the first of a month.
        case
            when unambiguous_date is not null then unambiguous_date
            when count(day_first_date) over series > count(month_first_date) over series
                then day_first_date
            when count(day_first_date) over series < count(month_first_date) over series
                then month_first_date
            when max(day(day_first_date)) over series = 1 or contains(wave_name, '.')
                then day_first_date
            when max(day(month_first_date)) over series = 1 or day_first_date = month_first_date
                then month_first_date
        end as start_date
    from date_candidates
    window series as (partition by segments_key, source)
),

-- `month_gap` counts the months between a wave and the previous one, wrapping around the year.
wave_gaps as (
    select
        *,
        case when year(start_date) > 4 then start_date end as starts_on,
        (month(start_date) + 11 - coalesce(
            lag(month(start_date)) over (series order by start_date),
            max(month(start_date)) over series
        )) % 12 as month_gap
    from wave_dates
    window series as (partition by segments_key, source)
)

select
    segments_key,
    source,
    segment_name,
    segment_value,
    starts_on,
    list_position({{ map_list('stated_waves', 'wave', 'lower(wave)') }}, lower(segment_value))
        as configured_index,
    case
        when count(starts_on) over series = count(*) over series then start_date
        -- With no years, as in Nov, Dec, Jan, the series starts after its longest gap.
        when
            count(starts_on) over series = 0
            and count(start_date) over series = count(*) over series
            then start_date + 366 * cast(start_date < first(start_date) over (
                series order by month_gap desc, first_batch_id asc, start_date asc
            ) as integer)
    end as calendar_sort_key,
    case
        when
            count(distinct regexp_replace(wave_name, '[0-9 ]', '', 'g')) over series = 1
            and day_first_date is null and month_first_date is null
            then {{ build_natural_sort_key('wave_name') }}
    end as numeric_sort_key
from wave_gaps
inner join definitions using (survey_id)
window series as (partition by segments_key, source)
