with accuracy as (
    select * from {{ ref('fct_rater_accuracy') }}
),

raters as (
    select * from {{ ref('int_raters_defined') }}
    where method = 'ssr' and mode is not null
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
    raters.temperature,
    accuracy.exact_share - max(
        case
            when raters.mode = 'symmetric' and not raters.with_question then accuracy.exact_share
        end
    ) over design as exact_share_gain,
    accuracy.* exclude (survey_id, rater_id, source, scale_points)
from accuracy
inner join raters using (rater_id)
window
    design as (
        partition by
            accuracy.survey_id, accuracy.source, accuracy.scale_points, raters.model, raters.run,
            raters.anchor_sets, raters.family_blend, raters.mapping, raters.normalization,
            raters.temperature, raters.labelled_only
    )
qualify count(distinct raters.mode || raters.with_question) over design > 1
