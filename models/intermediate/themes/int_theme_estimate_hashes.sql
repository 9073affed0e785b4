with questions as (
    select * from {{ ref('int_questions_enriched') }}
),

scores as (
    select * from {{ ref('int_estimate_hashes') }}
    where is_primary
),

themes as (
    select
        survey_id,
        question_id,
        classifier_key,
        theme,
        bool_or(is_label_option) as is_label_option,
        flatten({{ aggregate_ordered_list('keywords', 'rule_order') }}) as keywords
    from {{ ref('int_themes_defined') }}
    group by all
),

classifiers as (
    select
        survey_id,
        question_id,
        classifier_key,
        {{ aggregate_ordered_list('struct_pack(theme, is_label_option, keywords)', 'theme') }}
            as themes
    from themes
    group by all
),

assignment_counts as (
    select
        classifier_key,
        count(*) as assigned_count
    from {{ ref('int_themes_assigned') }}
    group by classifier_key
)

select
    questions.survey_id,
    questions.question_id,
    questions.source,
    questions.response_count,
    questions.segments_key,
    classifiers.classifier_key,
    classifiers.themes,
    scores.estimates_key as scores_key,
    scores.estimates_key is not null as is_scored,
    questions.family,
    questions.scale_min,
    questions.scale_max,
    questions.is_reversed,
    coalesce(scores.is_adapted, false) as is_adapted,
    coalesce(scores.is_bias_margin_measured, false) as is_bias_margin_measured,
    {% for margin_column in ['mean_allowance', 'share_allowance', 'nps_allowance'] -%}
        coalesce(scores.{{ margin_column }}, 0) as {{ margin_column }},
    {% endfor -%}
    questions.min_segment_size,
    {{ hash_values(['answers_key', 'scores.estimates_key', 'classifier_key', 'assigned_count']) }}
        as estimates_key
from questions
inner join classifiers using (survey_id, question_id)
inner join assignment_counts using (classifier_key)
left join scores using (survey_id, question_id, source)
