{# A model's name without its provider or snapshot date, so that its spellings compare equal. #}
{% macro normalize_model_name(model) -%}
    regexp_replace(lower({{ model }}), '^(anthropic|openai):|-[0-9]{4}-?[0-9]{2}-?[0-9]{2}$', '', 'g')
{%- endmacro %}
