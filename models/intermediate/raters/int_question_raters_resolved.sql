with raters as (
    select * from {{ ref('int_raters_defined') }}
    where method = 'ssr' and not is_recorded and embedder is not null
),

questions as (
    select * from {{ ref('int_question_prompts_built') }}
),

anchor_weights as (
    select * from {{ ref('int_anchors_weighted') }}
),

anchor_hashes as (
    select
        rater_id,
        survey_id,
        question_id,
        {{ hash_values([
            aggregate_ordered_list(
                '(pool, point, text_key, prompt_key, weight)',
                'pool, point, text_key, prompt_key, weight',
            )
        ]) }} as weights_key
    from anchor_weights
    group by rater_id, survey_id, question_id
)

select
    raters.rater_id,
    questions.survey_id,
    questions.question_id,
    raters.space_id,
    raters.is_adapted,
    raters.response_role,
    raters.anchor_role,
    raters.screening_space_id,
    questions.prompt_key as reader_prompt_key,
    case when raters.is_adapted then questions.prompt_key else 0 end as prompt_key,
    case
        when anchor_hashes.weights_key is not null
            then {{ hash_values(['weights_key', 'space_id', 'response_role', 'anchor_role']) }}
    end as anchors_key
from raters
inner join questions on {{ includes_survey('raters.survey_ids', 'questions.survey_id') }}
left join anchor_hashes
    on
        raters.rater_id = anchor_hashes.rater_id
        and questions.survey_id = anchor_hashes.survey_id
        and questions.question_id = anchor_hashes.question_id
