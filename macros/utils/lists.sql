{# Vectors and distributions are lists, so a rating is computed within one row. #}

{% macro map_list(values, item, expression) -%}
    list_transform({{ values }}, lambda {{ item }}: {{ expression }})
{%- endmacro %}

{# Maps `expression` over `values`. It can use `item` and the one-based `item_index`. #}
{% macro map_list_with_index(values, item, expression) -%}
    list_transform({{ values }}, {{ render_lambda_header(item, 'item_index') }} {{ expression }})
{%- endmacro %}

{# Sums in list order, so that a rebuild gives bit-identical results. #}
{% macro sum_elementwise(lists) -%}
    list_reduce(
        {{ lists }},
        {{ render_lambda_header('total', 'addend') }}
            {{ map_list_with_index('total', 'subtotal', 'subtotal + addend[item_index]') }}
    )
{%- endmacro %}

{% macro normalize_weights(weights) -%}
    {{ map_list(weights, 'weight', 'weight / nullif(list_sum(' ~ weights ~ '), 0)') }}
{%- endmacro %}

{% macro aggregate_ordered_list(value, order_by) -%}
    list({{ value }} order by {{ order_by }})
{%- endmacro %}

{# Whether the list `survey_ids` contains `survey_id`. A null list includes every survey. #}
{% macro includes_survey(survey_ids, survey_id) -%}
    coalesce(list_contains({{ survey_ids }}, {{ survey_id }}), true)
{%- endmacro %}
