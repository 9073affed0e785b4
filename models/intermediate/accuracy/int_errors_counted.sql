with ratings as (
    select * replace ({{ get_shared_cluster_key('rater_id') }} as cluster_key)
    from {{ ref('int_ratings_unioned') }}
    -- A failed request has no rating, so it has no error.
    where rating is not null and reference_rating is not null
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    family,
    difficulty,
    persona,
    rating_condition,
    cluster_key,
    reference_rating,
    rating,
    -- 1e-9 stops floating-point error from putting 0.7 in the bin below. The last bin includes 1.
    case
        when confidence is not null then cast(least(floor(confidence * 10 + 1e-9), 9) as integer)
    end as confidence_tenth,
    rating - reference_rating as signed_error,
    sum(cast(confidence as decimal(18, 15))) as confidence_sum,
    count(*) as response_count
from ratings
group by all
