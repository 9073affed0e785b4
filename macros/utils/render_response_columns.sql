{# The response columns that are copied to each rating, so that the statistics need no join. #}
{% macro render_response_columns() -%}
    response_key, survey_id, question_id, response_id, source, family, difficulty, persona,
    case_id, has_case, cluster_key, scale_min, scale_points, reference_rating, text_key,
    first_batch_id
{%- endmacro %}

{#
    The cluster key of a response within its question: a hash of the respondent or persona, or else
    the response's unique key.
#}
{% macro compute_respondent_key(responses) -%}
    coalesce(
        {{ content_key('coalesce(' ~ responses ~ '.respondent_id, ' ~ responses ~ '.persona)') }},
        {{ responses }}.response_key
    )
{%- endmacro %}
