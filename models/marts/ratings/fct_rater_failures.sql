with statuses as (
    select
        survey_id,
        rater_id,
        status,
        count(*) as status_count
    from {{ ref('int_ratings_unioned') }}
    -- An empty text or a pending request is not a failure of the rater.
    where status not in ('empty_text', 'pending')
    group by all
)

select
    survey_id,
    rater_id,
    cast(sum(status_count) as bigint) as response_count,
    cast(sum(case when status = 'rated' then 0 else status_count end) as bigint) as failed_count,
    failed_count / response_count as failure_share,
    string_agg(
        case when status != 'rated' then status || ' ' || status_count end, ', ' order by status
    ) as reasons
from statuses
group by survey_id, rater_id
