{# Whether all similarities are equal, to within float32 rounding error. #}
{% macro is_flat(similarities) -%}
    (list_max({{ similarities }}) - list_min({{ similarities }}) < 1e-6)
{%- endmacro %}

{% macro normalize_similarities(similarities, method) -%}
    list_transform(
        {{ similarities }},
        lambda similarity: case {{ method }}
            when 'none' then similarity
            when 'min_max'
                then (similarity - list_min({{ similarities }}))
                    / (list_max({{ similarities }}) - list_min({{ similarities }}))
            when 'z_score'
                then (similarity - list_avg({{ similarities }}))
                    / list_stddev_pop({{ similarities }})
        end
    )
{%- endmacro %}
