{# A 63-bit hash of one text. Ingest's raw.content_key computes the same key. #}
{% macro content_key(text) -%}
    cast(md5_number_lower({{ text }}) >> 1 as bigint)
{%- endmacro %}

{# A hash of several values. It is sensitive to nulls and to the boundaries between values. #}
{% macro hash_values(values) -%}
    {{ content_key("cast(json_array(" ~ values | join(", ") ~ ") as varchar)") }}
{%- endmacro %}

{# XOR combines two hashes without rehashing, which keeps each run's key comparison cheap. #}
{% macro combine_keys(first_key, second_key) -%}
    xor({{ first_key }}, {{ second_key }})
{%- endmacro %}

{# An order-independent hash of a group. Rehashing each key stops XORed keys from cancelling. #}
{% macro aggregate_keys(key) -%}
    cast(coalesce(sum(hash({{ key }})), 0) % 9223372036854775807 as bigint)
{%- endmacro %}

{% macro format_key(key) -%}
    printf('%016x', {{ key }})
{%- endmacro %}
