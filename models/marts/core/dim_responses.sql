select
    survey_id,
    question_id,
    response_id,
    text,
    reference_rating,
    source,
    respondent_id,
    weight,
    case_id,
    persona,
    generator_model,
    difficulty,
    attributes,
    first_batch_id,
    batch_id,
    source_row
from {{ ref('stg_raw__responses') }}
