with errors as (
    {{ add_cluster_sums(ref('int_grid_errors_counted'), ['family', 'temperature']) }}
    where is_validated
),

folds as (
    select distinct
        survey_id,
        rater_id,
        source,
        scale_points,
        family as held_out_family
    from errors
),

-- One row per fold and temperature, over every family but the held-out one.
training_accuracy as (
    select
        folds.*,
        errors.temperature,
        {{ render_accuracy_columns() }}
    from folds
    inner join errors using (survey_id, rater_id, source, scale_points)
    where errors.family != folds.held_out_family
    group by all
),

best_temperatures as (
    select
        survey_id,
        rater_id,
        source,
        scale_points,
        held_out_family as family,
        temperature,
        exact_share as train_exact_share
    from training_accuracy
    qualify row_number() over (
        partition by survey_id, rater_id, source, scale_points, held_out_family
        order by {{ order_by_accuracy('exact_count', 'mae') }}
    ) = 1
)

select
    best_temperatures.*,
    {{ render_accuracy_columns() }}
from best_temperatures
inner join errors using (survey_id, rater_id, source, scale_points, family, temperature)
group by all
