{# Whether `text` is a standard non-response phrase. "None" can be a valid answer. #}
{% macro is_non_response_phrase(text) -%}
    regexp_full_match(
        lower({{ text }}),
        '[[:punct:]\s]*(n[/. ]?a|not applicable|no comments?|no answer|no response|skip|null)?[.!?\s-]*'
    ) and not regexp_matches({{ text }}, '[:;=]-?[()]|\+')
{%- endmacro %}

{# The reason to withhold a rating from `text`, or null. #}
{% macro get_abstention_class(text, predicted_class) -%}
    case when {{ is_non_response_phrase(text) }} then 'no_answer' else {{ predicted_class }} end
{%- endmacro %}
