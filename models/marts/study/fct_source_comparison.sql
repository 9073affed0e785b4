with accuracy as (
    select * from {{ ref('fct_rater_accuracy') }}
),

runs as (
    select * from {{ ref('int_rater_runs_selected') }}
)

select
    accuracy.survey_id,
    accuracy.rater_id,
    accuracy.source,
    accuracy.scale_points,
    runs.configuration,
    runs.method,
    accuracy.exact_share - max(
        case when accuracy.source = 'human' then accuracy.exact_share end
    ) over (
        partition by accuracy.survey_id, accuracy.scale_points, runs.configuration
    ) as exact_share_gain,
    accuracy.* exclude (survey_id, rater_id, source, scale_points)
from accuracy
inner join runs using (survey_id, source, rater_id)
