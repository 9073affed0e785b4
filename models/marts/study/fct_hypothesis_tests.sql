with tests as (
    select * from {{ ref('int_hypotheses_tested') }}
),

surveys as (
    select distinct survey_id from {{ ref('int_survey_hashes') }}
),

-- A survey with no Wilcoxon test gets a row that gives the reason.
all_tests as (
    select * from tests
    union all by name
    select
        survey_id,
        'rating_divergence' as hypothesis,
        'wilcoxon' as test,
        'confirmatory' as kind,
        'no response has both an LLM and an SSR rating' as untested_reason
    from surveys
    where survey_id not in (
        select tests.survey_id from tests
        where tests.test = 'wilcoxon'
    )
)

select
    survey_id,
    source,
    scale_points,
    rater_id,
    baseline_rater_id,
    hypothesis,
    test,
    kind,
    sample_size,
    statistic,
    p_value,
    adjusted_p_value,
    clustered_p_value,
    adjusted_clustered_p_value,
    effect_name,
    effect_size,
    cast(detail as json) as detail,
    untested_reason
from all_tests
