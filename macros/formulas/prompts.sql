{#
    The context that the cross-encoder receives with a text. `low_label` describes the least of the
    measured construct and `high_label` the most.
#}
{% macro build_prompt(question, low_label, high_label) -%}
    struct_pack(
        question := {{ question }}, low_label := {{ low_label }}, high_label := {{ high_label }}
    )
{%- endmacro %}

{# The hash of `prompt`, or 0 for null: a model that takes no prompt stores its vectors under 0. #}
{% macro hash_prompt(prompt) -%}
    coalesce({{ content_key('cast(to_json(' ~ prompt ~ ') as varchar)') }}, 0)
{%- endmacro %}

{# `label` without its numeric prefix, or null if it has no letters. #}
{% macro strip_label_numbering(label) -%}
    case
        when regexp_matches({{ label }}, '\pL')
            then regexp_replace({{ label }}, '^\(?-?\d+\)?\s*[-=:.)]\s+', '')
    end
{%- endmacro %}

{#
    The text to embed for the codebook row `rule`. A sentence is more similar to responses than the
    theme's name alone is.
#}
{% macro build_theme_statement(rule) -%}
    'This is about ' || lower({{ rule }}['theme']) || coalesce(': ' || {{ rule }}['description'], '.')
{%- endmacro %}
