{# The linear predictor of the ordered logit. `fit` and `rating` are table aliases. #}
{% macro compute_calibration_score(fit, rating, vector) -%}
    {{ fit }}.slope * ({{ rating }}.expected_rating - {{ rating }}.scale_min)
    + list_inner_product({{ fit }}.weights, {{ vector }})
    + list_inner_product({{ fit }}.level_weights, {{ rating }}.probabilities)
{%- endmacro %}

{# The probability of each scale point. `thresholds` starts with -inf and ends with inf. #}
{% macro compute_ordered_logit(score, thresholds) -%}
    {{ map_list_with_index(
        thresholds ~ '[2:]',
        'upper_threshold',
        '1 / (1 + exp(' ~ score ~ ' - upper_threshold))'
        ~ ' - 1 / (1 + exp(' ~ score ~ ' - ' ~ thresholds ~ '[item_index]))'
    ) }}
{%- endmacro %}
