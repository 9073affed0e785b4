with questions as (
    select * from {{ ref('stg_raw__questions') }}
),

anchors as (
    select
        survey_id,
        question_id,
        origin,
        anchor_count
    from {{ ref('int_anchor_candidates_ranked') }}
    qualify row_number() over (
        partition by survey_id, question_id order by precedence, set_rank
    ) = 1
)

select
    questions.survey_id,
    questions.question_id,
    questions.text,
    questions.family,
    case when questions.is_scored then questions.scale_min end as scale_min,
    case when questions.is_scored then questions.scale_max end as scale_max,
    case when questions.is_scored then questions.scale_points end as scale_points,
    questions.low_label,
    questions.high_label,
    questions.resolved_by,
    questions.is_reversed,
    questions.direction_basis,
    anchors.origin as anchor_origin,
    anchors.anchor_count,
    questions.batch_id,
    cast(row_number() over (
        partition by questions.survey_id order by questions.source_row, questions.question_id
    ) as integer) as question_order
from questions
left join anchors using (survey_id, question_id)
