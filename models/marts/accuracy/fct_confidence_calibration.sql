with errors as (
    {{ add_cluster_sums(ref('int_errors_counted'), ['confidence_tenth']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    confidence_tenth / 10 as confidence_from,
    (confidence_tenth + 1) / 10 as confidence_to,
    sum(confidence_sum) / sum(response_count) as mean_confidence,
    {{ render_accuracy_columns() }}
from errors
where confidence_tenth is not null
group by all
