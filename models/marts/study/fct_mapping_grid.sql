-- Each row appears three times: in the total, in its family and in its difficulty.
with sliced_errors as (
    select
        *,
        unnest([null, 'family', 'difficulty']) as slice_name,
        unnest([null, family, difficulty]) as slice_value
    from {{ ref('int_grid_errors_counted') }}
),

errors as (
    {{ add_cluster_sums(
        'sliced_errors', ['normalization', 'temperature', 'slice_name', 'slice_value']
    ) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    normalization,
    temperature,
    slice_name,
    slice_value,
    sum(confidence_sum) / sum(response_count) as mean_confidence,
    {{ render_accuracy_columns() }}
from errors
group by all
