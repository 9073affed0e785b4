{{ config(materialized='view') }}

with ratings as (
    select * from {{ ref('int_ssr_ratings_computed') }}
    where rater_id = {{ get_default_rater_id() }}
),

fits as (
    select distinct
        survey_id,
        question_id,
        source,
        fit_key
    from {{ ref('int_calibration_labels_selected') }}
)

select
    ratings.* replace (
        {{ combine_keys('ratings.rating_key', 'fits.fit_key') }} as rating_key,
        'calibrated' as rater_id
    ),
    {{ format_key('fits.fit_key') }} as fit_version,
    fits.fit_key
from ratings
inner join fits using (survey_id, question_id, source)
