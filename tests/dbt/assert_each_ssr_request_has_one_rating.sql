with requested as (
    select count(*) as requested_count from {{ ref('int_ssr_ratings_requested') }}
),

rated as (
    select
        count(*) as rated_count,
        count(distinct rating_key) as distinct_count
    from {{ ref('int_ssr_ratings_computed') }}
)

select *
from requested
cross join rated
where rated.rated_count != requested.requested_count or rated.distinct_count != rated.rated_count
