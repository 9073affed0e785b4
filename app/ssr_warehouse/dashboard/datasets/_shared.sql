{# `comparison_group` names the rows that may share a chart. See `charts.build_metric_sql`. #}

{% macro join_questions(mart) -%}
    (
        select
            mart.*,
            questions.label,
            concat_ws('/', survey_id, question_id, mart.source) as comparison_group
        from {{ mart }} as mart
        inner join (
            select
                survey_id,
                question_id,
                case
                    when count(*) over (partition by survey_id, text) = 1 then text
                    else concat(text, ' (', question_id, ')')
                end as label
            from dim_questions
        ) as questions using (survey_id, question_id)
    )
{%- endmacro %}

{% set question_keys -%}
    survey_id as survey, label as question, source, comparison_group
{%- endset %}

{# Raters are set side by side, and say their source and scale where a survey has several. #}
{% set checked_on = "concat(source, ', ', scale_points, ' points')" %}
{% set suffix -%}
    case
        when count(distinct {{ checked_on }}) over (partition by survey_id) > 1
            then concat(' (', {{ checked_on }}, ')')
    end
{%- endset %}
{% set rater_keys -%}
    survey_id as survey,
    survey_id as comparison_group,
    {{ checked_on }} as checked_on,
    concat(rater_id, {{ suffix }}) as rater
{%- endset %}

{# Superset sorts an axis by its labels, so they start with their sort_order. #}
{% macro number_label(sort_order, name) -%}
    concat(printf('%3d', {{ sort_order }}), ' · ', {{ name }})
{%- endmacro %}

{% macro format_interval(prefix, number_format='%.2f') -%}
    printf('{{ number_format }} to {{ number_format }}', {{ prefix }}ci_low, {{ prefix }}ci_high)
{%- endmacro %}

{% macro format_share_interval(prefix) -%}
    printf('%.1f to %.1f', 100 * {{ prefix }}ci_low, 100 * {{ prefix }}ci_high) || chr(37)
{%- endmacro %}

{% macro format_verdict(change, up='Rose', down='Fell', flag='is_significant') -%}
    case
        when {{ change }} is null then ''
        when {{ flag }} and {{ change }} > 0 then '{{ up }}'
        when {{ flag }} then '{{ down }}'
        else 'Not clear'
    end
{%- endmacro %}

{% macro is_latest_change(sort_order, change) -%}
    {{ change }} is not null
    and {{ sort_order }} = max({{ sort_order }}) filter (where {{ change }} is not null) over (partition by comparison_group)
{%- endmacro %}
