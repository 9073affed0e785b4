{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_rows('segments_key', ref('int_question_hashes')) }}",
) }}

with questions as (
    select * from {{ ref('int_question_hashes') }}
    where {{ is_new_key('segments_key') }}
),

definitions as (
    select * from {{ ref('stg_raw__definitions') }}
),

targets as (
    select * from {{ ref('stg_raw__targets') }}
),

-- One row per group of responses with identical attributes, so that each group's JSON is parsed
-- once.
attribute_groups as (
    select
        questions.segments_key,
        responses.survey_id,
        responses.question_id,
        responses.source,
        responses.first_batch_id,
        responses.attributes,
        responses.persona,
        responses.generator_model,
        min(responses.source_row) as first_row,
        min(responses.response_key) as group_key,
        list(responses.response_key) as response_keys
    from {{ ref('int_responses_enriched') }} as responses
    inner join questions using (survey_id, question_id, source)
    where responses.weight > 0
    group by all
),

groups_with_waves as (
    select
        attribute_groups.* exclude (response_keys),
        definitions.wave_length,
        coalesce(
            batches.wave,
            {{ format_period("try_cast(attributes ->> 'wave_date' as date)", 'wave_length') }},
            case
                when not {{ is_null_placeholder("attributes ->> 'wave'") }}
                    then attributes ->> 'wave'
            end
        ) as wave_name,
        count(wave_name) over (partition by segments_key, first_batch_id) > 0 as has_waves,
        count(distinct first_batch_id) over (partition by segments_key, source) as batch_count
    from attribute_groups
    inner join definitions using (survey_id)
    inner join {{ ref('stg_raw__batches') }} as batches
        on attribute_groups.first_batch_id = batches.batch_id
),

-- One row per group and attribute. `persona`, `generator_model` and `wave` count as attributes.
attribute_entries as (
    select
        segments_key,
        survey_id,
        question_id,
        source,
        group_key,
        (first_batch_id, first_row) as first_seen,
        unnest(map_entries(map_concat(
            cast(attributes as map (varchar, varchar)),
            map(['persona', 'generator_model', 'wave'], [
                coalesce(persona, attributes ->> 'persona'),
                coalesce(generator_model, attributes ->> 'generator_model'),
                case
                    when has_waves then wave_name
                    when batch_count > 1 then 'batch ' || first_batch_id
                end
            ])
        ))) as entry,
        case when wave_length is not null then 'wave_date' end as date_attribute
    from groups_with_waves
),

-- One row per group, attribute and option. A JSON array holds a multi-select question's options.
attribute_options as (
    select
        * exclude (entry),
        entry['key'] as segment_name,
        unnest(coalesce(
            case
                when starts_with(entry['value'], '["') and segment_name not in ('wave', 'concept')
                    then try_cast(try_cast(entry['value'] as json) as varchar[])
            end,
            [entry['value']]
        )) as raw_value
    from attribute_entries
),

-- `qualify` drops an option that one cell repeats in another case.
attribute_values as (
    select
        * exclude (date_attribute),
        case
            -- The concepts of a synthetic panel are named after files.
            when segment_name = 'concept' then translate(lower(raw_value), '_-', '  ')
            else lower(raw_value)
        end as normalized_value
    from attribute_options
    where
        raw_value is not null and segment_name is distinct from date_attribute
        and segment_name not in ('generation_key', 'generation_status')
    qualify row_number() over (
        partition by segments_key, group_key, segment_name, normalized_value order by raw_value
    ) = 1
),

-- One row per question and attribute.
attribute_statistics as (
    select
        segments_key,
        segment_name,
        count(distinct normalized_value) as value_count,
        -- Among codes such as EMEA and APAC, NA is a region and not a null placeholder.
        bool_and(regexp_full_match(raw_value, '[A-Z]{2,5}')) as has_only_codes
    from attribute_values
    group by all
),

-- The values that are reported or that raking needs.
retained_values as (
    select
        attribute_values.*,
        -- A column with more values than this is an id or free text.
        (attribute_statistics.value_count <= 50 or attribute_values.segment_name = 'wave')
        and (not {{ is_null_placeholder('raw_value') }} or (has_only_codes and value_count > 1))
            as is_reported
    from attribute_values
    inner join attribute_statistics using (segments_key, segment_name)
    where is_reported or (survey_id, segment_name) in (
        select (targets.survey_id, targets.segment_name) from targets
    )
),

-- One row per question, source, attribute and normalized value.
observed_segments as (
    select
        retained_values.segments_key,
        retained_values.survey_id,
        retained_values.question_id,
        retained_values.source,
        retained_values.segment_name,
        retained_values.normalized_value,
        retained_values.is_reported,
        min(retained_values.first_seen) as first_seen,
        min(retained_values.raw_value) as raw_value,
        flatten(list(attribute_groups.response_keys)) as response_keys
    from retained_values
    inner join attribute_groups using (group_key)
    group by all
),

-- The segments that have a raking target, whether or not they have responses.
target_segments as (
    select
        questions.segments_key,
        questions.survey_id,
        questions.question_id,
        questions.source,
        targets.segment_name,
        lower(targets.segment_value) as normalized_value,
        min(targets.segment_value) as target_value,
        sum(targets.target_share) as target_share
    from questions
    inner join targets using (survey_id)
    group by all
)

select
    segments_key,
    survey_id,
    question_id,
    source,
    segment_name,
    coalesce(
        min(raw_value) over (partition by segments_key, segment_name, normalized_value),
        target_value
    ) as segment_value,
    coalesce(is_reported, false) as is_reported,
    target_share,
    first_seen[1] as first_batch_id,
    first_seen[2] as first_row,
    coalesce(response_keys, []) as response_keys
from observed_segments
full join target_segments
    using (segments_key, survey_id, question_id, source, segment_name, normalized_value)
