{#
    Counts each pair of raters' ratings of the same responses, by cluster. Clusters with identical
    ratings collapse into one `pattern` with a `cluster_count`, which reduces a million rows to a
    few thousand without changing any interval. Ratings are zero-based.
#}
{% macro count_rating_pair_patterns(ratings, raters) -%}
    {% set pair_columns =
        'survey_key, survey_id, source, scale_points, rater_id, baseline_rater_id' -%}
    with valid_ratings as (
        select ratings.*, raters.method
        from {{ ratings }} as ratings
        inner join {{ raters }} as raters using (rater_id)
        where ratings.rating is not null and not raters.labelled_only
    ),

    rating_counts as (
        select
            candidate.survey_key, candidate.survey_id, candidate.source, candidate.scale_points,
            candidate.rater_id,
            baseline.rater_id as baseline_rater_id,
            candidate.cluster_key,
            candidate.has_case,
            candidate.reference_rating - candidate.scale_min as reference,
            candidate.rating - candidate.scale_min as rating,
            baseline.rating - candidate.scale_min as baseline,
            count(*) as response_count
        from valid_ratings as candidate
        inner join valid_ratings as baseline using (response_key)
        -- Each pair appears once, and SSR is the baseline for an LLM.
        where candidate.method < baseline.method
            or (candidate.method = baseline.method and candidate.rater_id < baseline.rater_id)
        group by all
    ),

    cluster_patterns as (
        select
            {{ pair_columns }}, cluster_key,
            {{ aggregate_keys('(has_case, reference, rating, baseline, response_count)') }}
                as pattern
        from rating_counts
        where cluster_key is not null
        group by all
    ),

    patterns as (
        select
            {{ pair_columns }}, pattern,
            min(cluster_key) as cluster_key,
            count(*) as cluster_count
        from cluster_patterns
        group by all
    )

    select
        {{ pair_columns }}, pattern, cluster_count,
        has_case, reference, rating, baseline, response_count
    from patterns
    inner join rating_counts using ({{ pair_columns }}, cluster_key)
    union all
    -- An unclustered response is a cluster of one. Its negative pattern cannot equal a hash.
    select
        {{ pair_columns }},
        -1 - coalesce(reference, 0) * 400 - rating * 20 - baseline,
        response_count,
        false, reference, rating, baseline, 1
    from rating_counts
    where cluster_key is null
{%- endmacro %}
