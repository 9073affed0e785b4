{# Whether the text or scale of `response` was corrected after `result` was computed. #}
{% macro is_outdated(result, response) -%}
    (
        {{ result }}.text_key != {{ response }}.text_key
        or {{ result }}.scale_min != {{ response }}.scale_min
        or {{ result }}.scale_max != {{ response }}.scale_max
    )
{%- endmacro %}
