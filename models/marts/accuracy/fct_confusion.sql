with errors as (
    select * from {{ ref('int_errors_counted') }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    reference_rating,
    rating,
    cast(sum(response_count) as bigint) as scored_count,
    scored_count / sum(scored_count) over (
        partition by survey_id, rater_id, source, scale_points, reference_rating
    ) as reference_share
from errors
group by survey_id, rater_id, source, scale_points, reference_rating, rating
