with surveys as (
    {{ select_changed_surveys(ref('int_survey_hashes'), 'labelled') }}
),

ratings as (
    select * from {{ ref('int_ratings_unioned') }}
    inner join surveys using (survey_id)
    where reference_rating is not null
),

pairs as (
    {{ count_rating_pair_patterns('ratings', ref('int_raters_defined')) }}
)

select * from pairs
