{#
    An incremental model is keyed by a hash of all of a row's inputs. A build deletes the keys that
    are no longer required and computes the missing ones, so new rows, corrections, changed settings
    and erasures all use the same code path.
#}

{# Deletes the rows whose `key` is not in `required_rows`, and those that match `retry_when`. #}
{% macro delete_stale_rows(key, required_rows, retry_when='false') -%}
    {% if is_incremental() %}
        delete from {{ this }}
        where {{ retry_when }} or {{ key }} not in (
            select {{ key }} from {{ required_rows }} where {{ key }} is not null
        )
    {% endif %}
{%- endmacro %}

{# Selects the surveys in `scope` whose `survey_key` is not yet in the current model. #}
{% macro select_changed_surveys(survey_hashes, scope) -%}
    select survey_id, survey_key
    from {{ survey_hashes }}
    where scope = '{{ scope }}' and {{ is_new_key('survey_key') }}
{%- endmacro %}

{% macro is_new_key(key) -%}
    {% if is_incremental() -%}
        {{ key }} not in (select stored.{{ key }} from {{ this }} as stored)
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}
