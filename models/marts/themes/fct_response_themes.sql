select
    responses.survey_id,
    responses.question_id,
    responses.response_id,
    unnest(assignments.themes) as theme,
    assignments.predicted_themes is not null as is_labelled,
    assignments.first_batch_id
from {{ ref('int_themes_assigned') }} as assignments
inner join {{ ref('int_responses_enriched') }} as responses
    using (response_key, first_batch_id)
