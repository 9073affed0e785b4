with errors as (
    {{ add_cluster_sums(ref('int_errors_counted'), ['family']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    family,
    {{ render_accuracy_columns() }}
from errors
group by all
