with questions as (
    select * from {{ ref('stg_raw__questions') }}
),

codebooks as (
    select
        questions.survey_id,
        questions.question_id,
        codebooks.themes,
        codebooks.batch_id
    from questions
    inner join {{ ref('stg_raw__codebooks') }} as codebooks
        on
            questions.survey_id = codebooks.survey_id
            and questions.question_id = coalesce(codebooks.question_id, questions.question_id)
    qualify row_number() over (
        partition by questions.survey_id, questions.question_id
        order by codebooks.question_id nulls last
    ) = 1
),

discovered_themes as (
    select * from {{ ref('stg_raw__found_themes') }}
),

samples as (
    select * from {{ ref('stg_raw__theme_samples') }}
),

codebook_rules as (
    select
        survey_id,
        question_id,
        unnest(themes, max_depth := 2),  -- noqa: AL03
        unnest({{ map_list('themes', 'rule', build_theme_statement('rule')) }}) as statement,
        generate_subscripts(themes, 1) as rule_index
    from codebooks
),

rules as (
    select
        codebook_rules.*,
        'codebook' as origin,
        discovered_themes.sample_id,
        discovered_themes.example_keys
    from codebook_rules
    -- A discovered theme that is only renamed keeps its sample, and so its assignments.
    left join discovered_themes using (survey_id, question_id, keywords)
    qualify
        row_number() over (
            partition by
                codebook_rules.survey_id, codebook_rules.question_id, codebook_rules.rule_index
            order by discovered_themes.sample_id
        ) = 1
    union all by name
    select
        discovered_themes.* exclude (batch_id),
        'found' as origin
    from discovered_themes
    left join codebooks using (survey_id, question_id)
    where discovered_themes.batch_id >= coalesce(codebooks.batch_id, 0)
),

rules_with_samples as (
    select
        rules.* replace (coalesce(rules.sample_id, codebook_samples.sample_id) as sample_id),
        codebook_samples.sample_id as codebook_sample_id,
        {{ content_key('rules.statement') }} as statement_key,
        hash(codebook_samples.text_keys, rule_samples.text_keys, rules.example_keys) as samples_key
    from rules
    left join samples as codebook_samples
        on
            rules.survey_id = codebook_samples.survey_id
            and rules.question_id = codebook_samples.question_id
            and codebook_samples.is_for_codebook
    left join samples as rule_samples on rules.sample_id = rule_samples.sample_id
),

labels as (
    select
        survey_id,
        question_id,
        {{ aggregate_keys('label_key') }} as labels_key,
        list_distinct(flatten(list({{ map_list('labels', 'label_name', 'lower(label_name)') }})))
            as label_names
    from {{ ref('stg_raw__theme_labels') }}
    group by all
),

embedder_settings as (
    select
        space_id,
        response_role as role,
        (select {{ aggregate_keys('(kind, text)') }} from {{ ref('general_remarks') }})
            as background_key
    from {{ ref('stg_raw__embedders') }}
    where embedder = 'local' and mode = 'auto'
)

select
    rules_with_samples.* exclude (rule_index, samples_key),
    embedder_settings.space_id,
    embedder_settings.role,
    row_number() over (question order by origin, rule_index, sample_id, theme) as rule_order,
    -- Labels made for a codebook do not apply to a theme that was discovered after it.
    origin = min(origin) over question or coalesce(list_contains(label_names, lower(theme)), false)
        as is_label_option,
    {{ hash_values([
        'survey_id', 'question_id', 'space_id', 'role', 'background_key', 'labels_key',
        'sum(hash(theme, description, keywords, origin, rule_index, samples_key)) over question',
    ]) }} as classifier_key
from rules_with_samples
cross join embedder_settings
left join labels using (survey_id, question_id)
window question as (partition by survey_id, question_id)
-- A codebook cannot be fitted until its question has a response.
qualify bool_and(sample_id is not null) over question
