{# The week, month or quarter that contains `date_value`: 2027-W03, 2027-01 or 2027-Q1. #}
{% macro format_period(date_value, period_length) -%}
    case {{ period_length }}
        when 'week' then strftime({{ date_value }}, '%G-W%V')
        when 'month' then strftime({{ date_value }}, '%Y-%m')
        when 'quarter' then year({{ date_value }}) || '-Q' || quarter({{ date_value }})
    end
{%- endmacro %}

{% macro is_null_placeholder(text) -%}
    lower({{ text }}) in ('n/a', 'na', 'n.a.', '#n/a', 'nan', 'null', '-', '--', '.', '\n', '-99')
{%- endmacro %}

{#
    The number of the month that `text` names in English, Spanish, French, German, Portuguese or
    Italian, or null. `text` must be in lower case without accents.
#}
{% macro parse_month(text) -%}
    case
        {% for month_pattern in [
            'jan(uary?|vier|v|eiro)?|ene(ro)?|gen(naio)?',
            'feb(ruary?|rero|braio)?|fev(rier|r|ereiro)?',
            'mar(ch|zo|s|z|co)?',
            'apr(ile?)?|abr(il)?|avr(il)?',
            'mayo?|maio?|mag(gio)?',
            'jun(e|io?|ho)?|juin|giu(gno)?',
            'jul(y|io?|ho)?|juil(let)?|lug(lio)?',
            'aug(ust)?|ago(sto)?|aout',
            'sep(t|tember|tiembre|tembre)?|set(embro|tembre)?',
            'oct(ober|ubre|obre)?|okt(ober)?|out(ubro)?|ott(obre)?',
            'nov(ember|iembre|embre|embro)?',
            'dec(ember|embre)?|dic(iembre|embre)?|dez(ember|embro)?',
        ] -%}
            when regexp_matches({{ text }}, '(^|[^a-z])({{ month_pattern }})([^a-z]|$)')
                then {{ loop.index }}
        {% endfor -%}
    end
{%- endmacro %}

{% macro extract_integer(text, pattern) -%}
    try_cast(regexp_extract({{ text }}, '{{ pattern }}', 1) as integer)
{%- endmacro %}

{# Zero-pads each number in `text` to 12 digits, so that "wave 10" sorts after "wave 9". #}
{% macro build_natural_sort_key(text) -%}
    regexp_replace(
        regexp_replace(lower({{ text }}), '(\d+)', '000000000000\1', 'g'), '0*(\d{12})', '\1', 'g'
    )
{%- endmacro %}
