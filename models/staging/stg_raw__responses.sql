with responses as (
    select * from {{ source('raw', 'responses') }}
    where replaced_in is null
),

-- A label is invalid once its response's text or its question's scale is corrected.
labels as (
    select labels.*
    from {{ source('raw', 'labels') }} as labels
    inner join {{ source('raw', 'questions') }} as questions
        using (survey_id, question_id, scale_min, scale_max)
    where labels.replaced_in is null and questions.replaced_in is null
)

select
    responses.survey_id,
    responses.question_id,
    responses.response_id,
    responses.text,
    responses.text_key,
    responses.source,
    responses.respondent_id,
    responses.weight,
    responses.case_id,
    responses.persona,
    responses.generator_model,
    responses.difficulty,
    responses.attributes,
    responses.first_batch_id,
    responses.source_row,
    coalesce(responses.reference_rating, labels.reference_rating) as reference_rating,
    greatest(responses.batch_id, labels.batch_id) as batch_id,
    {{ combine_keys('responses.row_key', 'coalesce(labels.row_key, 0)') }} as row_key
from responses
left join labels using (text_key, survey_id, question_id, response_id)
