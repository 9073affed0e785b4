{# Frequency-weighted moments of integers. The sums are exact, so row order has no effect. #}

{% macro compute_weighted_mean(value, frequency) -%}
    (sum({{ frequency }} * {{ value }}) / sum({{ frequency }}))
{%- endmacro %}

{% macro compute_weighted_variance(value, frequency) -%}
    (
        (
            sum({{ frequency }}) * sum({{ frequency }} * {{ value }} * {{ value }})
            - sum({{ frequency }} * {{ value }}) * sum({{ frequency }} * {{ value }})
        ) / (sum({{ frequency }}) * sum({{ frequency }}))
    )
{%- endmacro %}
