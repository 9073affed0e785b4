{# The distance between two cumulative distributions, at each point of the scale. #}
{% macro compute_cdf_distances(shares, other_shares) -%}
    {{ map_list_with_index(
        shares,
        'share',
        'abs(list_sum(' ~ shares ~ '[:item_index]) - list_sum(' ~ other_shares ~ '[:item_index]))'
    ) }}
{%- endmacro %}

{% macro compute_distribution_stddev(shares) -%}
    {% set deviation = 'pow(item_index - ' ~ compute_expected_rating(shares, 1) ~ ', 2)' -%}
    sqrt(list_sum({{ map_list_with_index(shares, 'share', 'share * ' ~ deviation) }}))
{%- endmacro %}

{#
    Whether `difference` between two proportions exceeds both 0.1 and the two-sample
    Kolmogorov-Smirnov critical value at p = 0.001.
#}
{% macro is_significant_shift(difference, sample_size, baseline_size) -%}
    abs({{ difference }})
    > greatest(0.1, 1.95 * sqrt(1 / {{ sample_size }} + 1 / {{ baseline_size }}))
{%- endmacro %}

{# `correlation` as a fraction of the human test-retest correlation, clamped to [-1, 1]. #}
{% macro compute_attainment(correlation) -%}
    greatest(-retest_correlation, least({{ correlation }}, retest_correlation))
    / case when {{ correlation }} is not null then retest_correlation end
{%- endmacro %}
