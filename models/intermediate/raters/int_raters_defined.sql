with seed_raters as (
    select * from {{ ref('raters') }}
),

configured_raters as (
    select * from {{ ref('stg_raw__raters') }}
),

embedders as (
    select * from {{ ref('stg_raw__embedders') }}
),

recorded_raters as (
    select
        rater_id,
        model,
        max(mode) as mode,
        max(with_question) as with_question,
        max(anchor_set) as anchor_sets,
        max(run) as run
    from {{ ref('stg_raw__recorded_similarities') }}
    group by rater_id, model
),

llm_raters as (
    select
        rater_id,
        'llm' as method,
        max(is_recorded) as is_recorded,
        max(model) as model,
        max(temperature) as temperature,
        max(settings_key) as settings_key,
        max(prompt_variant) as prompt_variant,
        max(with_question) as with_question,
        max(run) as run
    from {{ ref('stg_raw__llm_ratings') }}
    group by rater_id
),

built_in_anchors_hash as (
    select
        {{ hash_values([
            aggregate_ordered_list('text', 'anchor_set, family, scale_points, point')
        ]) }} as shipped_anchors_key
    from {{ ref('anchor_statements') }}
),

ssr_settings as (
    select * from seed_raters
    union all by name
    select * from configured_raters
    union all by name
    -- Recorded similarities are mapped to ratings with the settings of the rater `paper`.
    select
        recorded_raters.rater_id,
        recorded_raters.rater_id as embedder,
        seed_raters.mapping,
        seed_raters.normalization,
        seed_raters.temperature,
        seed_raters.epsilon
    from recorded_raters
    inner join seed_raters on seed_raters.rater_id = 'paper'
),

ssr_raters as (
    select
        ssr_settings.rater_id,
        'ssr' as method,
        ssr_settings.embedder,
        embedders.model_revision,
        embedders.space_id,
        embedders.response_role,
        embedders.anchor_role,
        ssr_settings.family_blend,
        ssr_settings.mapping,
        ssr_settings.normalization,
        ssr_settings.temperature,
        ssr_settings.epsilon,
        ssr_settings.abstains,
        ssr_settings.labelled_only,
        coalesce(embedders.mode = 'reader', false) as is_adapted,
        case when is_adapted then ssr_settings.level_temperature end as level_temperature,
        case when ssr_settings.abstains then cross_encoders.space_id end as screening_space_id,
        ssr_settings.description,
        embedders.fitted_on,
        ssr_settings.survey_ids,
        recorded_raters.run,
        recorded_raters.rater_id is not null as is_recorded,
        coalesce(recorded_raters.model, embedders.model) as model,
        coalesce(recorded_raters.with_question, ssr_settings.with_question) as with_question,
        coalesce(recorded_raters.anchor_sets, ssr_settings.anchor_sets) as anchor_sets,
        case
            when embedders.response_role = embedders.anchor_role then 'symmetric'
            when embedders.response_role != embedders.anchor_role then 'asymmetric'
            else recorded_raters.mode
        end as mode,
        case when embedders.model is not null then shipped_anchors_key end as shipped_anchors_key
    from ssr_settings
    cross join built_in_anchors_hash
    left join embedders as cross_encoders
        on ssr_settings.embedder = cross_encoders.embedder and cross_encoders.mode = 'reader'
    left join embedders
        on
            ssr_settings.embedder = embedders.embedder
            and embedders.mode = case
                -- The cross-encoder replaces the bi-encoder, unless the rater has a setting that
                -- only the bi-encoder supports.
                when
                    cross_encoders.mode is not null
                    and ssr_settings.level_temperature is not null
                    and not ssr_settings.with_question and ssr_settings.mode != 'asymmetric'
                    then cross_encoders.mode
                else ssr_settings.mode
            end
    left join recorded_raters on ssr_settings.embedder = recorded_raters.rater_id
),

raters as (
    select * from ssr_raters
    union all by name
    select * from llm_raters
    union all by name
    select
        * replace (
            'calibrated' as rater_id,
            cast(null as varchar) as embedder,
            'The default rater, corrected by the reference ratings of each question.' as description
        )
    from ssr_raters
    where rater_id = {{ get_default_rater_id() }}
)

select
    * replace (coalesce(labelled_only, false) as labelled_only),
    -- Runs and repeats of one configuration share a name.
    case
        when rater_id like 'recorded:%' and run is not null
            then left(rater_id, length(rater_id) - length(run) - 1)
        else regexp_replace(rater_id, '#[0-9]+$', '')
    end as configuration,
    {{ format_key(hash_values([
        'method', 'model', 'space_id', 'mode', 'with_question', 'anchor_sets', 'family_blend',
        'mapping', 'normalization', 'temperature', 'epsilon', 'prompt_variant', 'run',
        'shipped_anchors_key', 'settings_key', 'level_temperature', 'abstains',
        'screening_space_id',
    ])) }} as methodology_version
from raters
