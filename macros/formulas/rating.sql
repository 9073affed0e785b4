{% macro compute_expected_rating(probabilities, scale_min) -%}
    ({{ scale_min }} + list_sum(
        {{ map_list_with_index(probabilities, 'probability', 'probability * (item_index - 1)') }}
    ))
{%- endmacro %}

{# Halves round up, on negative scales too. #}
{% macro round_rating(expected) -%}
    cast(floor({{ expected }} + 0.5) as integer)
{%- endmacro %}

{# One minus the entropy divided by the maximum entropy for a scale of this length. #}
{% macro compute_entropy_confidence(probabilities) -%}
    {% set term = 'case when probability > 0 then probability * log2(probability) else 0 end' -%}
    abs(1 + list_sum({{ map_list(probabilities, 'probability', term) }}) / log2(len({{ probabilities }})))
{%- endmacro %}

{% macro compute_argmax_rating(probabilities, scale_min) -%}
    ({{ scale_min }} - 1 + list_position({{ probabilities }}, list_max({{ probabilities }})))
{%- endmacro %}

{#
    The first point whose cumulative probability reaches 0.5. It minimizes the expected absolute
    error.
#}
{% macro compute_median_rating(probabilities, scale_min) -%}
    cast({{ scale_min }} + list_sum({{ map_list_with_index(
        probabilities,
        'probability',
        'cast(list_sum(' ~ probabilities ~ '[:item_index]) < 0.5 as integer)'
    ) }}) as integer)
{%- endmacro %}

{% macro get_rating_probability(rating, probabilities, scale_min) -%}
    {{ probabilities }}[{{ rating }} - {{ scale_min }} + 1]
{%- endmacro %}
