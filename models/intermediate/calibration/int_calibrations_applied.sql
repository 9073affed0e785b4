{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_rows(
        'rating_key', ref('int_calibrations_requested'), retry_when=\"status = 'not_embedded'\"
    ) }}",
) }}

with labels as (
    select * from {{ ref('int_calibration_labels_selected') }}
),

pending as (
    select
        requests.*,
        -- A training row is rated by the fit that held out its fold. Fold -1 uses every label.
        coalesce(labels.fold, -1) as fold
    from {{ ref('int_calibrations_requested') }} as requests
    left join labels using (response_key)
    where {{ is_new_key('rating_key') }}
),

fits as (
    select * from {{ ref('int_calibrations_fitted') }}
    where is_used
),

features as (
    {{ select_vectors(ref('int_calibration_features_joined'), 'pending') }}
),

latent_scores as (
    select
        pending.rating_key,
        fits.thresholds,
        {{ compute_calibration_score('fits', 'pending', 'features.vector') }} as score
    from features
    inner join pending using (text_key)
    inner join fits using (fit_key, fold)
    where pending.rating is not null and not pending.is_stated
),

calibrated as (
    select
        rating_key,
        {{ compute_ordered_logit('score', 'thresholds') }} as calibrated_probabilities
    from latent_scores
),

ratings as (
    select
        pending.* exclude (fit_key, fold),
        calibrated.calibrated_probabilities,
        {{ compute_median_rating('calibrated.calibrated_probabilities', 'pending.scale_min') }}
            as calibrated_rating
    from pending
    left join calibrated using (rating_key)
)

-- Where calibration is no more accurate, the default rater's values are kept.
select
    * exclude (calibrated_probabilities, calibrated_rating) replace (
        coalesce(calibrated_probabilities, probabilities) as probabilities,
        coalesce(calibrated_rating, rating) as rating,
        coalesce(
            {{ compute_expected_rating('calibrated_probabilities', 'scale_min') }}, expected_rating
        ) as expected_rating,
        coalesce(
            {{ get_rating_probability(
                'calibrated_rating', 'calibrated_probabilities', 'scale_min'
            ) }},
            confidence
        ) as confidence
    )
from ratings
