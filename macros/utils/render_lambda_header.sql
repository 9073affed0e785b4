{# The header of a two-parameter lambda. sqlfluff cannot parse it, so .sqlfluff stubs it. #}
{% macro render_lambda_header(first_name, second_name) -%}
    lambda {{ first_name }}, {{ second_name }}:
{%- endmacro %}
