{# Appends to raw.builds, so that `ssr publish` can reject a failed, partial or stale build. #}
{% macro record_build(results) %}
    {% if execute and project_name == 'ssr_warehouse'
        and flags.WHICH in ('build', 'run', 'seed', 'test', 'retry') %}
        {% set nodes = graph.nodes.values() | selectattr('package_name', '==', 'ssr_warehouse') | list %}
        {% set executed_ids = results | map(attribute='node.unique_id') | list %}
        {% set failures = results | rejectattr('status', 'in', ('success', 'pass', 'warn', 'no-op')) | list %}

        {# Views, seeds and static tests do not depend on the survey data. Every other node does. #}
        {% set required_ids, study_ids = [], [] %}
        {% for node in nodes
            if node.config.materialized in ('table', 'incremental', 'test') and 'static' not in node.tags %}
            {% do (study_ids if 'study' in node.tags else required_ids).append(node.unique_id) %}
        {% endfor %}
        {% set is_complete = not failures and not required_ids | reject('in', executed_ids) | list %}
        {% set is_study_complete = not failures and not study_ids | reject('in', executed_ids) | list %}
        {% set is_study_started = study_ids | select('in', executed_ids) | list %}

        {% set study_key -%}
            (
                select {{ aggregate_keys('survey_key') }}
                from {{ graph.nodes['model.ssr_warehouse.int_survey_hashes'].relation_name }}
                where scope != 'all'
            )
        {%- endset %}
        insert into raw.builds
        select
            '{{ invocation_id }}' as invocation_id,
            revision,
            {{ is_complete }} as is_complete,
            {{ failures | length }} as failed_count,
            now() as finished_at,
            {{ study_key if is_complete else 'null' }} as study_key,
            -- No inputs have the key -1, so a partly built study is never current.
            {{ study_key if is_study_complete else -1 if is_study_started else 'null' }} as built_study_key,
            '{{ tojson(ssr_warehouse.get_publish_flags(nodes)) | replace("'", "''") }}' as models
        from raw.warehouse
    {% endif %}
{% endmacro %}

{# Maps each model outside staging and intermediate, as SCHEMA.NAME, to whether to publish it. #}
{% macro get_publish_flags(nodes) %}
    {% set publish_flags = {} %}
    {% for node in nodes if node.resource_type == 'model' and node.relation_name
        and node.fqn[1] not in ('staging', 'intermediate') or node.config.meta.publish %}
        {% set has_mart_prefix = node.alias[:4] in ('dim_', 'fct_', 'rpt_') %}
        {% do publish_flags.update(
            {node.schema ~ '.' ~ node.alias: node.config.meta.get('publish', has_mart_prefix)}
        ) %}
    {% endfor %}
    {{ return(publish_flags) }}
{% endmacro %}
