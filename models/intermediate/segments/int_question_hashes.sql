with responses as (
    select * from {{ ref('int_responses_enriched') }}
),

definitions as (
    select * from {{ ref('stg_raw__definitions') }}
),

raters as (
    select * from {{ ref('int_raters_defined') }}
),

calibrated_questions as (
    select distinct
        survey_id,
        question_id,
        source
    from {{ ref('int_calibration_labels_selected') }}
),

-- Up to two hashes per survey: of its batches' wave names, and of its raking targets.
setting_hashes as (
    select
        survey_id,
        {{ aggregate_keys('(batch_id, wave)') }} as settings_key
    from {{ ref('stg_raw__batches') }}
    where wave is not null
    group by survey_id
    union all
    select distinct
        survey_id,
        targets_key as settings_key
    from {{ ref('stg_raw__targets') }}
),

survey_hashes as (
    select
        survey_id,
        {{ aggregate_keys('settings_key') }} as settings_key
    from setting_hashes
    group by survey_id
),

-- One row per question and source.
questions as (
    select
        survey_id,
        question_id,
        source,
        count(*) as response_count,
        {{ aggregate_keys('(response_key, first_batch_id)') }} as source_responses_key,
        -- Human and generated responses share the spelling of segment values, so the key hashes
        -- both sources.
        sum(source_responses_key) over (partition by survey_id, question_id) as responses_key
    from responses
    group by survey_id, question_id, source
)

select
    questions.survey_id,
    questions.question_id,
    questions.source,
    questions.response_count,
    {{ hash_values(['responses_key', 'survey_hashes.settings_key', 'wave_length']) }}
        as segments_key,
    case
        -- A question with too few reference ratings has no calibration.
        when definitions.primary_rater = 'calibrated' and calibrated_questions.source is null
            then {{ get_default_rater_id() }}
        else definitions.primary_rater
    end as primary_rater_id,
    case when raters.method = 'ssr' then primary_rater_id else {{ get_default_rater_id() }} end
        as ssr_rater_id
from questions
inner join definitions using (survey_id)
left join survey_hashes using (survey_id)
left join calibrated_questions using (survey_id, question_id, source)
left join raters on definitions.primary_rater = raters.rater_id
