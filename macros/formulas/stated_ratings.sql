{#
    Parses a rating that the text states explicitly. The rating must be a whole clause, so that "9
    out of 10 times", "2 out of 5 parcels", "a 5 star hotel" and "not 10/10" do not match.
#}

{% macro get_number_words() -%}
    zero one two three four five six seven eight nine ten
{%- endmacro %}

{#
    Renders one column per replacement. The last, `normalized_text`, is `text` in lower case, with
    digits for number words and star symbols, and "/" for "out of".
#}
{% macro normalize_number_text(text) -%}
    {# A leading "1." or "One," is a list marker. -#}
    {% set replacements = [['^(?:1[.):]|one[.,:]) +(\\pL)', '\\1']] -%}
    {% for word in get_number_words().split() -%}
        {% do replacements.append(['\\b' ~ word ~ '\\b', loop.index0]) -%}
    {% endfor -%}
    {% for star_count in [5, 4, 3, 2] -%}
        {% do replacements.append(
            ['⭐( ?⭐){' ~ (star_count - 1) ~ '}☆*', '; ' ~ star_count ~ ' stars;']
        ) -%}
    {% endfor -%}
    {# A single star symbol among words is decoration. -#}
    {% do replacements.extend([
        ['^⭐☆*$', '1 star'],
        ['(\\d)( stars?)? ?(/|out of|outta) ?(\\d)', '\\1/\\4'],
    ]) -%}
    lower(translate({{ text }}, '★🌟’''' || chr(65039), '⭐⭐')) as step_0,
    {% for pattern, replacement in replacements -%}
        regexp_replace(step_{{ loop.index0 }}, '{{ pattern }}', '{{ replacement }}', 'g')
            as {{ 'normalized_text' if loop.last else 'step_' ~ loop.index ~ ',' }}
    {% endfor -%}
{%- endmacro %}

{# A regular expression that captures the prefix, number, unit ("/10", "stars") and suffix. #}
{% macro build_stated_rating_pattern() -%}
    {% set prefix_words -%}
        i id ill im would will it its is was my the pain rating score say give giving gave gets
        deserves rate put at this you them a an about around roughly maybe probably perhaps like
        only just solid easy easily definitely honestly overall today currently now right still so
        full strong good level think guess reckon
    {%- endset -%}
    {% set suffix_words -%}
        overall today now right tonight this morning at the moment best most from for me us i id
        say think guess maybe or so ish would will not never recommend come back again all round
        experience service thanks thank you stars
    {%- endset -%}
    '^\s*((?:(?:{{ prefix_words.split() | join("|") }})\s+)*)(\d{1,3}(?:\.\d)?)(/\d{1,3}|[ -]?stars?|\*)?'
    || '((?:\s*(?:{{ suffix_words.split() | join("|") }}))*)[^\pL\d%$£€]*$'
{%- endmacro %}

{#
    Selects `rating_key` and `stated_point`, on the question's scale, for the rows of `relation`
    that state exactly one rating.
#}
{% macro select_stated_ratings(relation) -%}
    with normalized_responses as (
        select *, {{ normalize_number_text('text') }}
        from {{ relation }} as responses
        where regexp_matches(text, '(?i)[\d⭐★🌟]|\b({{ get_number_words().split() | join("|") }})\b')
    ),

    clauses as (
        select
            *,
            regexp_extract(
                unnest(regexp_split_to_array(normalized_text, '[;!?()\n—]|[.,:]\s|\s[-–]\s')),
                {{ build_stated_rating_pattern() }},
                ['prefix', 'number', 'unit', 'suffix']
            ) as parts
        from normalized_responses
        -- A text with two ratings, such as for food and for service, has no overall rating.
        where len(regexp_extract_all(normalized_text, '\d(/\d|[ -]?star)')) <= 1
    ),

    numbers as (
        select
            *,
            cast(parts.number as double) as number,
            case
                when parts.unit ~ '.*(star|\*).*' then 5 else try_cast(parts.unit[2:] as integer)
            end as out_of,
            -- A five-star scale starts at 1, and other scales at 0.
            cast(out_of = 5 as integer) as min_number,
            greatest(number - min_number, 0) / (out_of - min_number) as share
        from clauses
        -- A past rating ("was 8") is skipped if a later clause may contradict it.
        where parts.number != '' and not (
            regexp_matches(parts.prefix, '\bwas ')
            and regexp_matches(normalized_text, '\d.*[-,;.!]\s+\pL')
        ) and (
            parts.unit != ''
            -- A number with no unit may be a count, unless it starts the text or follows a word
            -- that introduces a rating.
            or family != 'frequency' and len(regexp_extract_all(normalized_text, '[\d.]*\d')) = 1
            and (
                starts_with(normalized_text, parts.prefix || parts.number)
                or regexp_matches(parts.prefix, '\b(a|an|say|rating|score|solid) $')
            )
            and not regexp_matches(parts.prefix, '\b(the|this|only|just|im|good|easy|you) $')
            and not regexp_matches(parts.suffix, 'experience|service|for|back|again|will|would')
        )
    )

    select
        rating_key,
        case
            when out_of is null then case when number between scale_min and scale_max then number end
            when number > out_of then null
            when out_of = scale_max and scale_min in (0, 1)
                -- Where 1 is best, "1 out of 5" could mean either end.
                then case when not is_reversed then greatest(number, scale_min) end
            -- On a custom scale such as "too low" to "too high", 10/10 is not the highest point.
            when out_of in (5, 10, 100) and family != 'custom'
                then scale_min + (scale_max - scale_min) * if(is_reversed, 1 - share, share)
        end as stated_point
    from numbers
    qualify count(*) over (partition by rating_key) = 1
{%- endmacro %}

{#
    A distribution with all probability on `rating`. A fractional `rating` is split linearly between
    the two adjacent points.
#}
{% macro interpolate_distribution(rating, scale_min, scale_max) -%}
    {{ map_list(
        'generate_series(' ~ scale_min ~ ', ' ~ scale_max ~ ')',
        'point',
        'greatest(0, 1 - abs(point - ' ~ rating ~ '))'
    ) }}
{%- endmacro %}
