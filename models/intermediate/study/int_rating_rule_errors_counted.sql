with sampled_ratings as (
    select * from {{ ref('int_study_ratings_sampled') }}
    where {{ is_new_key('survey_key') }}
)

select
    survey_key,
    survey_id,
    rater_id,
    source,
    scale_points,
    shared_cluster_key as cluster_key,
    {{ round_rating('expected_rating') }} - reference_rating as signed_error,
    {{ compute_median_rating('probabilities', 'scale_min') }} - reference_rating as median_error,
    {{ compute_argmax_rating('probabilities', 'scale_min') }} - reference_rating as argmax_error,
    sum(cast({{ compute_similarity_spread('similarity_sets') }} as decimal(18, 15))) as spread_sum,
    count(*) as response_count
from sampled_ratings
group by all
