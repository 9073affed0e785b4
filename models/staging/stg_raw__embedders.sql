select
    embedder,
    mode,
    space_id,
    model,
    revision as model_revision,
    response_role,
    anchor_role,
    fitted_on
from {{ source('raw', 'embedders') }}
