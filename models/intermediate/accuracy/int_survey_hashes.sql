with ratings as (
    select * from {{ ref('int_ratings_unioned') }}
),

grid_hash as (
    select {{ aggregate_keys('(normalization, temperature, is_validated)') }} as grid_key
    from {{ ref('mapping_grid') }}
),

-- Up to two rows per survey: for its labelled and its unlabelled responses.
rating_hashes as (
    select
        survey_id,
        reference_rating is not null as is_labelled,
        bool_or(
            source = 'generated'
            or rater_id not in ({{ get_default_rater_id() }}, 'paper', 'calibrated')
        ) as is_studied,
        {{ aggregate_keys('(rating_key, status)') }} as ratings_key
    from ratings
    group by all
)

select
    survey_id,
    'all' as scope,
    {{ aggregate_keys('(survey_id, ratings_key, primary_rater)') }} as survey_key
from rating_hashes
inner join {{ ref('stg_raw__definitions') }} using (survey_id)
group by survey_id
union all
select
    survey_id,
    'studied' as scope,
    {{ aggregate_keys('(ratings_key, survey_id)') }} as survey_key
from rating_hashes
group by survey_id
having bool_or(is_studied)
union all
select
    rating_hashes.survey_id,
    'labelled' as scope,
    {{ hash_values(['ratings_key', 'grid_key', var('study_sample_size')]) }} as survey_key
from rating_hashes
cross join grid_hash
where rating_hashes.is_labelled
