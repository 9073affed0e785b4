select
    rater_id,
    embedder,
    mode,
    with_question,
    anchor_sets,
    family_blend,
    mapping,
    normalization,
    temperature,
    epsilon,
    level_temperature,
    abstains,
    labelled_only,
    description,
    survey_ids
from {{ source('raw', 'raters') }}
