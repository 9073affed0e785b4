with surveys as (
    {{ select_changed_surveys(ref('int_survey_hashes'), 'labelled') }}
),

ratings as (
    select * from {{ ref('int_ssr_ratings_computed') }}
    inner join surveys using (survey_id)
    where reference_rating is not null and rating is not null
),

similarities as (
    select * from {{ ref('int_similarities_unioned') }}
),

sampled_responses as (
    select response_key
    from ratings
    group by survey_id, response_key
    -- The key is a hash, so its order is pseudorandom and reproducible.
    qualify row_number() over (
        partition by survey_id order by response_key
    ) <= {{ var('study_sample_size') }}
)

select
    ratings.*,
    {{ get_shared_cluster_key('rater_id') }} as shared_cluster_key,
    similarities.similarity_sets
from ratings
inner join sampled_responses using (response_key)
inner join similarities using (similarity_key)
