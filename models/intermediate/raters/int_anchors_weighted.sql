with raters as (
    select * from {{ ref('int_raters_defined') }}
    where space_id is not null and embedder is not null
),

questions as (
    select * from {{ ref('stg_raw__questions') }}
),

candidates as (
    select * from {{ ref('int_anchor_candidates_ranked') }}
),

built_in_anchors as (
    select * from {{ ref('anchor_statements') }}
),

prompts as (
    select * from {{ ref('int_question_prompts_built') }}
),

family_prompts as (
    select
        family,
        {{ build_prompt('question', 'low_label', 'high_label') }} as prompt
    from {{ ref('families') }}
),

-- One row per rater, question and anchor, from the origin with the highest precedence.
selected_anchors as (
    select
        raters.rater_id,
        candidates.survey_id,
        candidates.question_id,
        candidates.anchor_set,
        candidates.anchor_count,
        candidates.anchor_point,
        questions.scale_points,
        questions.is_reversed,
        -- Softmax pools the sets' similarities. The proportional mapping averages distributions.
        case when raters.mapping = 'proportional' then candidates.anchor_set else '' end as pool,
        raters.is_adapted,
        case
            when candidates.origin = 'built_in' and {{ is_blendable('questions.family') }}
                then raters.family_blend
            else 0
        end as blend_share,
        case
            when raters.with_question
                then 'Question: "' || questions.text || '" Answer: ' || candidates.text
            else candidates.text
        end as text,
        {{ combine_keys(
            content_key('candidates.text'),
            'case when raters.with_question then ' ~ content_key('questions.text') ~ ' else 0 end'
        ) }} as text_key,
        -- A built-in anchor is embedded with its family's question, any other with the survey's.
        case
            when candidates.origin = 'built_in' then family_prompts.prompt else prompts.prompt
        end as prompt
    from candidates
    inner join questions using (survey_id, question_id)
    inner join prompts using (survey_id, question_id)
    inner join raters on {{ includes_survey('raters.survey_ids', 'candidates.survey_id') }}
    left join family_prompts on questions.family = family_prompts.family
    where
        case raters.anchor_sets
            when 'all' then true
            when 'first' then candidates.set_rank = 1
            else list_contains(string_split(raters.anchor_sets, '|'), candidates.anchor_set)
        end
    qualify rank() over (
        partition by raters.rater_id, candidates.survey_id, candidates.question_id
        order by candidates.precedence
    ) = 1
),

-- One row per rater, question and anchor set that is blended with the anchors of all families.
blended_sets as (
    select distinct * exclude (anchor_count, anchor_point, text, text_key, prompt)
    from selected_anchors
    where blend_share > 0
),

-- A prototype has two components: the question's anchors, and the blend of all families' anchors.
anchor_components as (
    select
        *,
        1 - blend_share as component_share,
        'family' as component
    from selected_anchors
    union all by name
    select
        blended_sets.*,
        built_in_anchors.scale_points as anchor_count,
        blended_sets.blend_share as component_share,
        'blend' as component,
        case
            when blended_sets.is_reversed
                then built_in_anchors.scale_points + 1 - built_in_anchors.point
            else built_in_anchors.point
        end as anchor_point,
        trim(built_in_anchors.text) as text,
        {{ content_key('trim(built_in_anchors.text)') }} as text_key,
        family_prompts.prompt
    from blended_sets
    inner join built_in_anchors using (anchor_set)
    inner join family_prompts using (family)
    where built_in_anchors.scale_points = 5 and {{ is_blendable('built_in_anchors.family') }}
),

-- One row per anchor and point of the question's scale.
anchor_point_pairs as (
    select
        * replace (case when is_adapted then prompt end as prompt),
        unnest(generate_series(1, scale_points)) as point
    from anchor_components
),

weighted_pairs as (
    select
        *,
        {{ compute_anchor_weight('anchor_point', 'anchor_count', 'point', 'scale_points') }}
            as raw_weight
    from anchor_point_pairs
    where raw_weight > 0
)

select
    rater_id,
    survey_id,
    question_id,
    pool,
    point,
    text,
    text_key,
    prompt,
    {{ hash_prompt('prompt') }} as prompt_key,
    component_share * raw_weight / sum(raw_weight) over (
        partition by rater_id, survey_id, question_id, pool, point, component, anchor_set
    ) / count(distinct anchor_set) over (
        partition by rater_id, survey_id, question_id, pool, component
    ) as weight
from weighted_pairs
