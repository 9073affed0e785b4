{#
    Selects the rows of `vectors` whose `text_key` is in `required_texts`. Text keys are random, so
    a join on them reads every stored vector. Row ids are in insertion order, so filtering by them
    skips the older row groups.
#}
{% macro select_vectors(vectors, required_texts) -%}
    -- Materialized, or the optimizer would move the outer query's join ahead of this filter.
    with matching_vectors as materialized (
        select * from {{ vectors }}
        where vector_row in (
            select stored.vector_row from {{ vectors }} as stored
            where stored.text_key in (
                select {{ required_texts }}.text_key from {{ required_texts }}
            )
        )
    )

    select * from matching_vectors
{%- endmacro %}
