with samples as (
    select * from {{ ref('stg_raw__samples') }}
),

responses as (
    select * from {{ ref('stg_raw__responses') }}
),

accepted_samples as (
    select
        samples.*,
        responses.reference_rating is not null as is_labelled
    from samples
    inner join responses using (survey_id, question_id, response_id, text_key)
    -- If under 80% of a sample is labelled, the annotator may have selected the responses. Those
    -- labels do not count as randomly sampled, and are tested for selection bias.
    qualify avg(cast(is_labelled as integer)) over (partition by sample_id, question_id) >= 0.8
)

select distinct
    survey_id,
    question_id,
    response_id
from accepted_samples
where is_labelled
