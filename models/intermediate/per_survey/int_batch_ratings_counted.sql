with surveys as (
    {{ select_changed_surveys(ref('int_survey_hashes'), 'all') }}
),

ratings as (
    select
        all_ratings.*,
        surveys.survey_key,
        questions.primary_rater_id
    from {{ ref('int_ratings_unioned') }} as all_ratings
    inner join surveys using (survey_id)
    inner join {{ ref('int_question_hashes') }} as questions using (survey_id, question_id, source)
),

-- One row per response, with the range of the ratings by raters other than the primary one.
other_raters as (
    select
        response_key,
        min(rating) as min_rating,
        max(rating) as max_rating
    from ratings
    where rater_id not in (primary_rater_id, 'calibrated') and rating is not null
    group by response_key
)

select
    ratings.survey_key,
    ratings.survey_id,
    ratings.question_id,
    ratings.source,
    ratings.first_batch_id as batch_id,
    ratings.rating,
    count(*) as response_count,
    sum(cast(ratings.confidence as decimal(18, 15))) as confidence_sum,
    count(
        case
            when
                other_raters.max_rating - ratings.rating > 1
                or ratings.rating - other_raters.min_rating > 1
                then 1
        end
    ) as disputed_count
from ratings
left join other_raters using (response_key)
where ratings.rater_id = ratings.primary_rater_id and ratings.status != 'empty_text'
group by all
