with sampled_ratings as (
    select * exclude (probabilities, expected_rating)
    from {{ ref('int_study_ratings_sampled') }}
    where {{ is_new_key('survey_key') }}
),

grid as (
    select
        *,
        'softmax' as mapping,
        0 as epsilon
    from {{ ref('mapping_grid') }}
),

distributions as (
    {{ add_rating_distribution('sampled_ratings cross join grid') }}
)

select
    survey_key,
    survey_id,
    rater_id,
    source,
    scale_points,
    family,
    difficulty,
    response_key,
    cluster_key,
    shared_cluster_key,
    normalization,
    temperature,
    is_validated,
    {{ compute_entropy_confidence('probabilities') }} as confidence,
    {{ round_rating('expected_rating') }} - reference_rating as signed_error
from distributions
