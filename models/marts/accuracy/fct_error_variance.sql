with errors as (
    select * from {{ ref('int_errors_counted') }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    cast(sum(response_count) as bigint) as scored_count,
    {{ compute_weighted_mean('signed_error', 'response_count') }} as bias,
    {{ compute_weighted_variance('signed_error', 'response_count') }} as error_variance
from errors
group by all
