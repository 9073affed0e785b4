{# These flags write a row filter into every view, which later runs would reuse and publish. #}
{% macro validate_build_flags() %}
    {% if execute and project_name == 'ssr_warehouse' and flags.WHICH in ('build', 'run', 'seed') %}
        {% for flag in ('empty', 'sample') if invocation_args_dict.get(flag) %}
            {% do exceptions.raise_compiler_error(
                '--' ~ flag ~ ' would leave incomplete marts in the warehouse. Remove the flag, or '
                ~ 'unset DBT_' ~ flag | upper ~ ' and DBT_ENGINE_' ~ flag | upper ~ '.'
            ) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
