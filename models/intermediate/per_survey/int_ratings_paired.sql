with surveys as (
    {{ select_changed_surveys(ref('int_survey_hashes'), 'all') }}
),

ratings as (
    -- Agreement needs no reference, and fewer patterns remain without it.
    select * replace (cast(null as integer) as reference_rating)
    from {{ ref('int_ratings_unioned') }}
    inner join surveys using (survey_id)
),

pairs as (
    {{ count_rating_pair_patterns('ratings', ref('int_raters_defined')) }}
)

select * from pairs
