with errors as (
    {{ add_cluster_sums(ref('int_errors_counted'), ['rating_condition']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    rating_condition,
    {{ compute_weighted_variance('signed_error', 'response_count') }} as error_variance,
    {{ render_accuracy_columns() }}
from errors
group by all
