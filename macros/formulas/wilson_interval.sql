{# One limit of Wilson's 95% score interval. `side` is '-' for the lower and '+' for the upper. #}
{% macro compute_wilson_limit(hits, trials, side) -%}
    {% set z = 'cast(1.959963984540054 as double)' -%}
    least(1, greatest(0, (
        {{ hits }} + pow({{ z }}, 2) / 2
        {{ side }} {{ z }} * sqrt(
            {{ hits }} * ({{ trials }} - {{ hits }}) / {{ trials }} + pow({{ z }}, 2) / 4
        )
    ) / ({{ trials }} + pow({{ z }}, 2))))
{%- endmacro %}
