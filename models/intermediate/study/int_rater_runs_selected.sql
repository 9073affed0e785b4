{{ config(materialized='table') }}

with surveys as (
    select distinct survey_id from {{ ref('int_survey_hashes') }}
    where scope != 'all'
),

ratings as (
    select * from {{ ref('int_ratings_unioned') }}
    inner join surveys using (survey_id)
),

raters as (
    select * from {{ ref('int_raters_defined') }}
    where not labelled_only
),

rating_counts as (
    select
        survey_id,
        source,
        rater_id,
        count(rating) as rated_count
    from ratings
    group by all
)

select
    rating_counts.survey_id,
    rating_counts.source,
    rating_counts.rater_id,
    raters.configuration,
    raters.method,
    raters.model
from rating_counts
inner join raters using (rater_id)
-- The run is selected by size and never by accuracy, which would bias the tests.
qualify row_number() over (
    partition by rating_counts.survey_id, rating_counts.source, raters.configuration
    order by rating_counts.rated_count desc, rating_counts.rater_id asc
) = 1
