with raters as (
    select * from {{ ref('int_raters_defined') }}
),

errors as (
    {{ add_cluster_sums(ref('int_grid_errors_counted'), ['normalization', 'temperature']) }}
    where is_validated
),

accuracy as (
    select
        survey_id,
        rater_id,
        source,
        scale_points,
        temperature,
        {{ render_accuracy_columns() }}
    from errors
    group by all
)

select
    accuracy.survey_id,
    accuracy.rater_id,
    accuracy.source,
    accuracy.scale_points,
    raters.model,
    raters.mode,
    raters.with_question,
    raters.anchor_sets,
    raters.run,
    accuracy.temperature as best_temperature,
    accuracy.* exclude (survey_id, rater_id, source, scale_points, temperature)
from accuracy
inner join raters using (rater_id)
qualify row_number() over (
    partition by accuracy.survey_id, accuracy.rater_id, accuracy.source, accuracy.scale_points
    order by {{ order_by_accuracy('accuracy.exact_count', 'accuracy.mae', 'accuracy.temperature') }}
) = 1
