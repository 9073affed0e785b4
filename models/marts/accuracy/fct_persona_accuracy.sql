with errors as (
    {{ add_cluster_sums(ref('int_errors_counted'), ['persona']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    persona,
    {{ render_accuracy_columns() }}
from errors
where persona is not null
group by all
