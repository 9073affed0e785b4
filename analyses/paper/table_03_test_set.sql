-- How many labelled answers are there, by family and difficulty?
select
    responses.survey_id,
    responses.source,
    questions.family,
    responses.difficulty,
    count(responses.reference_rating) as labelled_count
from {{ ref('dim_responses') }} as responses
inner join {{ ref('dim_questions') }} as questions using (survey_id, question_id)
group by all
order by all
