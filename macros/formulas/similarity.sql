{% macro compute_l2_norm(vector) -%}
    nullif(sqrt(list_inner_product({{ vector }}, {{ vector }})), 0)
{%- endmacro %}

{# `vector` rescaled so that its L2 norm is `weight`. #}
{% macro scale_to_norm(vector, weight) -%}
    {{ map_list(vector, 'component', 'component * ' ~ weight ~ ' / ' ~ compute_l2_norm(vector)) }}
{%- endmacro %}

{#
    Cosine similarity. A prototype is a weighted mean of unit anchors, so one inner product gives
    the same weighted mean of the cosines to all of them. A zero vector gives null.
#}
{% macro compute_prototype_cosine(vector, prototype) -%}
    cast(list_inner_product({{ vector }}, {{ prototype }}) as double)
    / {{ compute_l2_norm(vector) }}
{%- endmacro %}

{#
    The unnormalized weight of anchor `anchor_point` of `anchor_count` for scale point `point` of
    `point_count`. Both indexes are one-based. The weight decreases linearly with distance, so equal
    sizes map one to one, a longer scale interpolates and a shorter scale pools. No two points get
    the same prototype.
#}
{% macro compute_anchor_weight(anchor_point, anchor_count, point, point_count) -%}
    greatest(
        0,
        greatest({{ anchor_count }}, {{ point_count }}) - 1 - abs(
            ({{ anchor_point }} - 1) * ({{ point_count }} - 1)
            - ({{ point }} - 1) * ({{ anchor_count }} - 1)
        )
    )
{%- endmacro %}

{% macro compute_similarity_spread(similarity_sets) -%}
    list_avg({{ map_list(
        similarity_sets, 'set_values', 'list_max(set_values) - list_min(set_values)'
    ) }})
{%- endmacro %}

{# The mean cosine between different points' prototypes. #}
{% macro compute_mean_pairwise_cosine(prototypes) -%}
    {% set cosines = map_list(
        prototypes, 'prototype_b', 'list_cosine_similarity(prototype_a, prototype_b)'
    ) -%}
    (list_sum(flatten({{ map_list(prototypes, 'prototype_a', cosines) }})) - len({{ prototypes }}))
    / (len({{ prototypes }}) * (len({{ prototypes }}) - 1))
{%- endmacro %}

{# In the excluded families a higher rating is worse, which is opposite to the other families. #}
{% macro is_blendable(family) -%}
    {{ family }} not in ('concern', 'effort')
{%- endmacro %}
