-- Generated against human responses, with a uniform-distribution baseline for each metric.
select
    fidelity.*,
    attainment.correlation_attainment,
    attainment.chance_attainment
from {{ ref('fct_synthetic_fidelity') }} as fidelity
left join {{ ref('fct_correlation_attainment') }} as attainment using (survey_id, question_id)
where fidelity.segment_name is null
