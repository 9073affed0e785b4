with responses as (
    select * from {{ ref('stg_raw__responses') }}
),

ssr_ratings as (
    select ratings.*
    from {{ ref('int_ratings_unioned') }} as ratings
    inner join {{ ref('int_question_hashes') }} as questions using (survey_id, question_id, source)
    where ratings.rater_id = questions.ssr_rater_id and ratings.rating is not null
),

llm_ratings as (
    select * from {{ ref('int_llm_ratings_matched') }}
    where rating is not null
),

-- One row per response to review, with the LLM rating that differs most from its SSR rating.
candidates as (
    select
        ssr_ratings.survey_id,
        ssr_ratings.question_id,
        ssr_ratings.response_id,
        ssr_ratings.rating as ssr_rating,
        ssr_ratings.confidence,
        ssr_ratings.rater_id,
        llm_ratings.rater_id as llm_rater_id,
        llm_ratings.rating as llm_rating,
        abs(llm_ratings.rating - ssr_ratings.rating) as gap
    from ssr_ratings
    left join llm_ratings on ssr_ratings.response_key = llm_ratings.response_key
    where gap > 1 or ssr_ratings.confidence < {{ var('review_confidence') }}
    qualify row_number() over (
        partition by ssr_ratings.response_key order by gap desc, llm_ratings.rater_id asc
    ) = 1
)

select
    row_number() over (
        partition by candidates.survey_id
        order by
            greatest(candidates.gap, 1) desc,
            candidates.confidence asc,
            candidates.question_id asc,
            candidates.response_id asc
    ) as priority,
    candidates.survey_id,
    candidates.question_id,
    candidates.response_id,
    case when candidates.gap > 1 then 'raters_disagree' else 'low_confidence' end as reason,
    responses.text,
    candidates.ssr_rating,
    candidates.confidence,
    candidates.llm_rater_id,
    candidates.llm_rating,
    candidates.gap,
    responses.reference_rating,
    candidates.rater_id
from candidates
inner join responses using (survey_id, question_id, response_id)
order by candidates.survey_id, priority
