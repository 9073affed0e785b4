with similarities as (
    select
        survey_key,
        survey_id,
        rater_id,
        source,
        scale_points,
        reference_rating,
        cast(scale_min - 1 + generate_subscripts(similarity_sets[1], 1) as integer) as point,
        unnest(similarity_sets[1]) as similarity
    from {{ ref('int_study_ratings_sampled') }}
    where {{ is_new_key('survey_key') }}
)

select
    * exclude (similarity),
    count(*) as scored_count,
    sum(cast(similarity as decimal(18, 15))) / count(*) as mean_similarity
from similarities
group by all
