with errors as (
    {{ add_cluster_sums(ref('int_errors_counted')) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    {{ render_accuracy_columns() }}
from errors
group by all
