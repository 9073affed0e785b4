with requirements as (
    select
        estimates_key,
        unnest(label_needs, max_depth := 2)  -- noqa: AL03
    from {{ ref('int_estimates_computed') }}
)

select
    questions.survey_id,
    questions.question_id,
    requirements.margin,
    requirements.response_count,
    requirements.label_count,
    requirements.needed_label_count,
    case
        when requirements.needed_label_count is not null
            then greatest(requirements.needed_label_count - requirements.label_count, 0)
    end as more_label_count,
    requirements.note,
    questions.rater_id
from requirements
inner join {{ ref('int_estimate_hashes') }} as questions using (estimates_key)
