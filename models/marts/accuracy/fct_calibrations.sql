with questions as (
    select
        survey_id,
        question_id,
        source,
        fit_key,
        count(*) as label_count
    from {{ ref('int_calibration_labels_selected') }}
    group by all
),

fits as (
    select * from {{ ref('int_calibrations_fitted') }}
    where fold = -1
)

select
    questions.survey_id,
    questions.question_id,
    questions.source,
    {{ format_key('questions.fit_key') }} as fit_version,
    questions.label_count,
    fits.is_used,
    fits.default_score,
    fits.corrected_score
from questions
inner join fits using (fit_key)
