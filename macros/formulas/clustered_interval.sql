{#
    One Wilson limit for a clustered proportion, with the Korn-Graubard effective sample size. A
    proportion of 0 or 1 gives no estimate of the intracluster correlation, so the responses in a
    cluster are then treated as perfectly correlated. The one-element list binds the aggregates to
    names, so that each is written once.
#}
{% macro compute_clustered_wilson_limit(row_hits, cluster_hits, side) -%}
    {% set aggregates -%}
        [struct_pack(
            n := sum(response_count),
            p := sum({{ row_hits }}) / sum(response_count),
            cluster_total := round(sum(response_count / cluster_count)),
            size_squares := sum(response_count * cluster_count),
            cross_products := sum({{ row_hits }} * cluster_count),
            hit_squares := sum({{ row_hits }} * {{ cluster_hits }})
        )]
    {%- endset -%}
    {% set effective_sample -%}
        struct_pack(p := sums.p, trials := case
            when sums.size_squares = sums.n then sums.n
            when sums.p in (0, 1) or sums.cluster_total < 2
                then sums.n * sums.n / sums.size_squares
            -- The last factor approximates (normal quantile / Student's t quantile) squared.
            else least(
                sums.n,
                sums.p * (1 - sums.p) * sums.n * sums.n * (1 - 1 / sums.cluster_total)
                / greatest(
                    sums.hit_squares - 2 * sums.p * sums.cross_products
                    + sums.p * sums.p * sums.size_squares,
                    1e-9
                )
            ) * pow(1 - 1.2 / greatest(sums.cluster_total - 1, 1.4), 2)
        end)
    {%- endset -%}
    {{ map_list(
        map_list(aggregates, 'sums', effective_sample),
        'effective',
        compute_wilson_limit('effective.p * effective.trials', 'effective.trials', side)
    ) }}[1]
{%- endmacro %}
