-- In which families does an LLM diverge from SSR? The reference cancels in the difference.
with accuracy as (
    select * from {{ ref('fct_domain_accuracy') }}
    inner join {{ ref('dim_raters') }} using (rater_id)
)

select
    llm.survey_id,
    llm.source,
    llm.rater_id,
    ssr.rater_id as baseline_rater_id,
    llm.family,
    llm.scored_count,
    llm.exact_share as llm_exact_share,
    ssr.exact_share as ssr_exact_share,
    llm.bias - ssr.bias as mean_divergence
from accuracy as llm
inner join accuracy as ssr using (survey_id, source, scale_points, family, scored_count)
where llm.method = 'llm' and ssr.method = 'ssr'
order by all
