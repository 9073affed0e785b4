with questions as (
    select * from {{ ref('stg_raw__questions') }}
    where is_scored
),

families as (
    select * from {{ ref('families') }}
),

custom_anchors as (
    select * from {{ ref('int_anchor_candidates_ranked') }}
    where origin in ('own_question', 'own_family')
),

end_anchors as (
    select
        survey_id,
        question_id,
        arg_min(text, (precedence, set_rank, anchor_point)) as first_anchor,
        arg_min(text, (precedence, set_rank, -anchor_point)) as last_anchor
    from custom_anchors
    group by survey_id, question_id
),

prompts as (
    select
        questions.survey_id,
        questions.question_id,
        {{ strip_label_numbering('questions.low_label') }} as low_text,
        {{ strip_label_numbering('questions.high_label') }} as high_text,
        case
            -- A declared direction overrides the labels, which may contradict it.
            when questions.direction_basis = 'declared' and families.family is not null then null
            when low_text is not null and high_text is not null then [low_text, high_text]
            when families.family is null then [end_anchors.first_anchor, end_anchors.last_anchor]
        end as end_labels,
        case when questions.is_reversed then [end_labels[2], end_labels[1]] else end_labels end
            as ascending_labels,
        {{ build_prompt(
            "coalesce(nullif(trim(questions.text), ''), families.question, '')",
            "coalesce(ascending_labels[1], families.low_label, '')",
            "coalesce(ascending_labels[2], families.high_label, '')",
        ) }} as prompt
    from questions
    left join families on questions.family = families.family
    left join end_anchors
        on
            questions.survey_id = end_anchors.survey_id
            and questions.question_id = end_anchors.question_id
)

select
    survey_id,
    question_id,
    prompt,
    {{ hash_prompt('prompt') }} as prompt_key
from prompts
