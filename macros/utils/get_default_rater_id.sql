{# The primary rater of a survey that configures none, and the base rater of `calibrated`. #}
{% macro get_default_rater_id() -%}
    'default'
{%- endmacro %}
