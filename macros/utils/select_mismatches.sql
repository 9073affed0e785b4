{#
    Selects the failing `cases` of a formula test. Each case is (name, sql, expected), where
    `expected` is a number or a list. The tolerance is 1e-4.
#}
{% macro select_mismatches(cases) -%}
    select * from (
        {% for name, sql, expected in cases -%}
            select
                '{{ name }}' as name,
                cast({{ sql if expected is sequence else '[' ~ sql ~ ']' }} as double[]) as actual,
                cast({{ expected if expected is sequence else [expected] }} as double[]) as expected
            {{ 'union all' if not loop.last }}
        {% endfor %}
    )
    where not coalesce(list_distance(actual, expected) < 1e-4, false)
{%- endmacro %}
