with errors as (
    {{ add_cluster_sums(ref('int_errors_counted'), ['reference_rating']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    reference_rating,
    {{ render_accuracy_columns() }}
from errors
group by all
