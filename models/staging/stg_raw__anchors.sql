with statements as (
    select
        survey_id,
        origin,
        target,
        unnest(statements, recursive := true) -- noqa: AL03
    from {{ source('raw', 'anchors') }}
    where replaced_in is null
)

select
    survey_id,
    origin,
    target,
    anchor_set,
    set_position,
    scale_points,
    point,
    text
from statements
