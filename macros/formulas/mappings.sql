{# Both mappings scale the largest weight to 1, so that no temperature causes an overflow. #}

{% macro compute_softmax_weight(score, scores, temperature) -%}
    exp(({{ score }} - list_max({{ scores }})) / {{ temperature }})
{%- endmacro %}

{#
    Maier et al. (2025): similarity minus its minimum, with epsilon for the least similar point,
    to the power 1 / temperature.
#}
{% macro compute_proportional_weight(score, point_index, scores, epsilon, temperature) -%}
    pow(
        case
            when {{ point_index }} = list_position({{ scores }}, list_min({{ scores }}))
                then {{ epsilon }}
            else {{ score }} - list_min({{ scores }})
        end / greatest(list_max({{ scores }}) - list_min({{ scores }}), {{ epsilon }}),
        1 / {{ temperature }}
    )
{%- endmacro %}

{% macro compute_point_weights(scores, mapping, temperature, epsilon) -%}
    list_transform(
        {{ scores }},
        {{ render_lambda_header('score', 'point_index') }} case {{ mapping }}
            when 'softmax' then {{ compute_softmax_weight('score', scores, temperature) }}
            when 'proportional'
                then {{ compute_proportional_weight(
                    'score', 'point_index', scores, epsilon, temperature
                ) }}
        end
    )
{%- endmacro %}

{# Normalizes each anchor set's similarities and drops flat sets. Null if none remains. #}
{% macro normalize_similarity_sets(similarity_sets, method) -%}
    {% set informative_sets -%}
        list_filter({{ similarity_sets }}, lambda set_values: not {{ is_flat('set_values') }})
    {%- endset %}
    {{ map_list(
        'nullif(' ~ informative_sets ~ ', [])', 'set_values', normalize_similarities('set_values', method)
    ) }}
{%- endmacro %}

{#
    Adds `probabilities` and `expected_rating` to `relation`, which must have `similarity_sets`,
    `scale_min`, `normalization`, `mapping`, `temperature` and `epsilon`. Each step is a separate
    select, so that it is evaluated once.
#}
{% macro add_rating_distribution(relation) -%}
    select *, {{ compute_expected_rating('probabilities', 'scale_min') }} as expected_rating
    from (
        select *, {{ average_distributions('weight_sets') }} as probabilities
        from (
            select
                *,
                {{ map_list(
                    'score_sets',
                    'scores',
                    compute_point_weights('scores', 'mapping', 'temperature', 'epsilon')
                ) }} as weight_sets
            from (
                select
                    *,
                    {{ normalize_similarity_sets('similarity_sets', 'normalization') }}
                        as score_sets
                from {{ relation }}
            )
        )
    )
{%- endmacro %}

{# Normalizes each list in `weight_sets` to sum to 1, and returns their elementwise mean. #}
{% macro average_distributions(weight_sets) -%}
    {{ map_list(
        sum_elementwise(map_list(weight_sets, 'set_values', normalize_weights('set_values'))),
        'total',
        'total / len(' ~ weight_sets ~ ')'
    ) }}
{%- endmacro %}
