{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_rows('anchors_key', ref('int_question_raters_resolved')) }}",
) }}

with question_raters as (
    select * from {{ ref('int_question_raters_resolved') }}
    where anchors_key is not null and {{ is_new_key('anchors_key') }}
    -- Questions with the same anchors share one row.
    qualify row_number() over (partition by anchors_key) = 1
),

anchor_weights as (
    select * from {{ ref('int_anchors_weighted') }}
),

required_anchors as (
    select
        question_raters.anchors_key,
        question_raters.space_id,
        question_raters.anchor_role as role,
        anchor_weights.pool,
        anchor_weights.point,
        anchor_weights.text_key,
        anchor_weights.prompt_key,
        anchor_weights.weight,
        count(*) over (partition by question_raters.anchors_key) as required_count
    from question_raters
    inner join anchor_weights using (rater_id, survey_id, question_id)
),

embeddings as (
    {{ select_vectors(ref('stg_raw__embeddings'), 'required_anchors') }}
),

weighted_vectors as (
    select
        required_anchors.*,
        {{ scale_to_norm('embeddings.vector', 'required_anchors.weight') }} as weighted_vector
    from embeddings
    inner join required_anchors using (space_id, role, text_key, prompt_key)
    -- A prototype from only some of its anchors would be wrong, so all must be embedded.
    qualify
        count(*) over (partition by required_anchors.anchors_key) = required_anchors.required_count
),

point_prototypes as (
    select
        anchors_key,
        pool,
        point,
        cast({{ sum_elementwise(
            aggregate_ordered_list('weighted_vector', 'text_key, prompt_key, weight')
        ) }} as float[]) as prototype
    from weighted_vectors
    group by anchors_key, pool, point
),

pool_prototypes as (
    select
        anchors_key,
        pool,
        {{ aggregate_ordered_list('prototype', 'point') }} as prototypes
    from point_prototypes
    group by anchors_key, pool
)

select
    anchors_key,
    {{ aggregate_ordered_list('prototypes', 'pool') }} as prototype_sets
from pool_prototypes
group by anchors_key
