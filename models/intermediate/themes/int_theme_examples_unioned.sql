{{ config(materialized='view') }}

with rules as not materialized (
    select * from {{ ref('int_themes_defined') }}
),

classifiers as not materialized (
    select distinct
        survey_id,
        question_id,
        classifier_key,
        space_id,
        role
    from rules
),

samples as (
    select
        classifiers.*,
        'sample' as purpose,
        samples.sample_id,
        unnest(samples.text_keys) as text_key,
        generate_subscripts(samples.text_keys, 1) as sort_order
    from classifiers
    inner join {{ ref('stg_raw__theme_samples') }} as samples using (survey_id, question_id)
    union all by name
    select
        classifiers.*,
        'label' as purpose,
        labels.text_key,
        labels.labels,
        labels.label_key as sort_order
    from classifiers
    inner join {{ ref('stg_raw__theme_labels') }} as labels using (survey_id, question_id)
),

-- Replaced texts are included, so that correcting one response changes no other's themes.
texts as (
    select * from {{ ref('stg_raw__response_texts') }}
)

select
    samples.*,
    texts.text,
    texts.is_current
from samples
inner join texts using (survey_id, question_id, text_key)
union all by name
select
    classifiers.*,
    'remark' as purpose,
    background_texts.kind,
    background_texts.text,
    {{ content_key('background_texts.text') }} as text_key,
    true as is_current
from classifiers
cross join {{ ref('general_remarks') }} as background_texts
union all by name
select distinct
    classifier_key,
    space_id,
    role,
    'statement' as purpose,
    statement_key as text_key,
    true as is_current
from rules
where statement_key is not null
