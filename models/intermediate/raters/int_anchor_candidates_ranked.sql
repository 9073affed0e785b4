with questions as (
    select * from {{ ref('stg_raw__questions') }}
    where is_scored
),

survey_anchors as (
    select * from {{ ref('stg_raw__anchors') }}
),

built_in_anchors as (
    select * from {{ ref('anchor_statements') }}
),

-- One row per question and anchor that applies to it, in every size of each anchor set.
candidates as (
    select
        anchors.* exclude (target),
        questions.question_id
    from survey_anchors as anchors
    inner join questions
        on
            anchors.survey_id = questions.survey_id
            and anchors.target = case anchors.origin
                when 'own_family' then questions.family else questions.question_id
            end
    where anchors.origin != 'labels' or questions.resolved_by = 'interpolation'
    union all by name
    select
        anchors.* exclude (family),
        questions.survey_id,
        questions.question_id,
        'built_in' as origin
    from built_in_anchors as anchors
    inner join questions on anchors.family = questions.family
),

-- Keeps the size of each set that is nearest to the scale's. The larger size wins a tie.
nearest_size_anchors as (
    select
        candidates.survey_id,
        candidates.question_id,
        candidates.origin,
        candidates.anchor_set,
        candidates.set_position,
        candidates.scale_points as anchor_count,
        trim(candidates.text) as text,
        abs(candidates.scale_points - questions.scale_points) as size_difference,
        case candidates.origin
            when 'own_question' then 1 when 'own_family' then 2 else 3
        end as precedence,
        -- Anchors written for one question already have the direction of its scale.
        case
            when questions.is_reversed and candidates.origin != 'own_question'
                then candidates.scale_points + 1 - candidates.point
            else candidates.point
        end as anchor_point
    from candidates
    inner join questions using (survey_id, question_id)
    qualify rank() over (
        partition by
            candidates.survey_id, candidates.question_id, candidates.origin, candidates.anchor_set
        order by size_difference asc, candidates.scale_points desc
    ) = 1
)

select
    survey_id,
    question_id,
    origin,
    precedence,
    anchor_set,
    anchor_count,
    anchor_point,
    text,
    dense_rank() over (
        partition by survey_id, question_id, origin
        order by size_difference, set_position, anchor_set
    ) as set_rank
from nearest_size_anchors
