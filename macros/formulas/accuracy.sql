{# A row's response count if its absolute error is at most `tolerance`, and otherwise 0. #}
{% macro count_hits(tolerance) -%}
    (case when abs(signed_error) <= {{ tolerance }} then response_count else 0 end)
{%- endmacro %}

{#
    The cluster key, or null for a cluster of one row, so that such rows can be aggregated.
    `rater_columns` identify the rater.
#}
{% macro get_shared_cluster_key(rater_columns) -%}
    case
        when count(*) over (
            partition by survey_id, source, scale_points, {{ rater_columns }}, cluster_key
        ) > 1 then cluster_key
    end
{%- endmacro %}

{#
    Adds the totals of each row's cluster to the error counts in `errors`. A cluster is limited to
    one row of the mart, whose additional grouping columns are `grain`.
#}
{% macro add_cluster_sums(errors, grain=[]) -%}
    select
        *,
        {% for name, row_count in [
            ('count', 'response_count'), ('exact', count_hits(0)), ('within_one', count_hits(1)),
        ] -%}
            case
                when cluster_key is null then sign({{ row_count }})
                else sum({{ row_count }}) over (
                    partition by {{ (['survey_id, rater_id, source, scale_points'] + grain) | join(', ') }},
                        cluster_key
                )
            end as cluster_{{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ errors }}
{%- endmacro %}

{# The accuracy columns of a query that groups the output of `add_cluster_sums`. #}
{% macro render_accuracy_columns() -%}
    {% set scored_count_sql = 'sum(response_count)' -%}
    cast({{ scored_count_sql }} as bigint) as scored_count,
    {% for name, tolerance in [('exact', 0), ('within_one', 1)] -%}
        {% set hits = 'sum(' ~ count_hits(tolerance) ~ ')' -%}
        cast({{ hits }} as bigint) as {{ name }}_count,
        {{ hits }} / {{ scored_count_sql }} as {{ name }}_share,
        {% for bound, side in [('low', '-'), ('high', '+')] -%}
            {{ compute_clustered_wilson_limit(count_hits(tolerance), 'cluster_' ~ name, side) }}
                as {{ name }}_ci_{{ bound }},
        {% endfor -%}
    {% endfor -%}
    {{ compute_weighted_mean('abs(signed_error)', 'response_count') }} as mae,
    {{ compute_weighted_mean('signed_error', 'response_count') }} as bias
{%- endmacro %}

{# The sort order for selecting a temperature: most exact matches, lowest MAE, lowest value. #}
{% macro order_by_accuracy(exact_count, mae, temperature='temperature') -%}
    {{ exact_count }} desc, {{ mae }} asc, {{ temperature }} asc
{%- endmacro %}
