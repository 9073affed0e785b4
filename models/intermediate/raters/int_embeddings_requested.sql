{{ config(materialized='view') }}

with question_raters as (
    select * from {{ ref('int_question_raters_resolved') }}
),

anchor_weights as (
    select * from {{ ref('int_anchors_weighted') }}
),

prompts as (
    select * from {{ ref('int_question_prompts_built') }}
),

rating_requests as (
    select * from {{ ref('int_ssr_ratings_requested') }}
    where skip_reason is null and space_id is not null
),

-- Two rows per rating: one embedding for the rating, and one for abstention.
response_requests as (
    select
        rater_id,
        survey_id,
        question_id,
        text_key,
        text,
        unnest([
            struct_pack(space_id, role := response_role, prompt_key),
            -- Abstention uses the cross-encoder's class, whichever model computes the rating.
            struct_pack(
                space_id := nullif(screening_space_id, space_id),
                role := 'query',
                prompt_key := reader_prompt_key
            )
        ]) as embedding
    from rating_requests
),

-- Themes use the embeddings of the rater `paper`. These are the texts that themes need and that
-- this rater does not request.
theme_texts as (
    select
        survey_id,
        text,
        false as is_anchor
    from {{ ref('int_responses_enriched') }}
    where not is_scored and text != ''
    union all
    select
        survey_id,
        text,
        true as is_anchor
    from {{ ref('stg_raw__theme_words') }}
    union all
    select
        survey_id,
        unnest({{ map_list('themes', 'rule', build_theme_statement('rule')) }}) as text,
        true as is_anchor
    from {{ ref('stg_raw__codebooks') }}
    union all
    select
        surveys.survey_id,
        background_texts.text,
        true as is_anchor
    from {{ ref('general_remarks') }} as background_texts
    cross join {{ ref('stg_raw__definitions') }} as surveys
)

select
    question_raters.rater_id,
    question_raters.survey_id,
    question_raters.space_id,
    question_raters.anchor_role as role,
    anchor_weights.prompt_key,
    anchor_weights.text_key,
    anchor_weights.text,
    anchor_weights.prompt,
    true as is_anchor
from question_raters
inner join anchor_weights using (rater_id, survey_id, question_id)
union all
select
    response_requests.rater_id,
    response_requests.survey_id,
    response_requests.embedding['space_id'] as space_id,
    response_requests.embedding['role'] as role,
    response_requests.embedding['prompt_key'] as prompt_key,
    response_requests.text_key,
    response_requests.text,
    prompts.prompt,
    false as is_anchor
from response_requests
inner join prompts using (survey_id, question_id)
where response_requests.embedding['space_id'] is not null
union all
select
    'paper' as rater_id,
    theme_texts.survey_id,
    embedders.space_id,
    embedders.response_role as role,
    0 as prompt_key,
    {{ content_key('theme_texts.text') }} as text_key,
    theme_texts.text,
    null as prompt,
    theme_texts.is_anchor
from theme_texts
inner join {{ ref('stg_raw__embedders') }} as embedders
    on embedders.embedder = 'local' and embedders.mode = 'auto'
