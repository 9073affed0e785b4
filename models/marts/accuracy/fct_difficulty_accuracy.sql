with errors as (
    {{ with_cluster_sums(ref('int_errors_counted'), ['difficulty']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    difficulty,
    {{ accuracy_columns() }}
from errors
group by all
