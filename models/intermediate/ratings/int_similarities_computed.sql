{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_rows('similarity_key', ref('int_ssr_ratings_requested')) }}",
) }}

with pending as (
    select distinct
        similarity_key,
        anchors_key,
        space_id,
        response_role as role,
        text_key,
        prompt_key
    from {{ ref('int_ssr_ratings_requested') }}
    where anchors_key is not null and {{ is_new_key('similarity_key') }}
),

embeddings as (
    {{ select_vectors(ref('stg_raw__embeddings'), 'pending') }}
),

prototypes as (
    select * from {{ ref('int_anchor_prototypes_built') }}
)

select
    pending.similarity_key,
    {{ map_list(
        'prototypes.prototype_sets',
        'set_values',
        map_list('set_values', 'prototype', compute_prototype_cosine('embeddings.vector', 'prototype'))
    ) }} as similarity_sets
from embeddings
inner join pending using (space_id, role, text_key, prompt_key)
inner join prototypes on pending.anchors_key = prototypes.anchors_key
