with correlations as (
    select
        *,
        -- The Spearman-Brown formula, which scales a split-half correlation to full samples.
        case
            when split_half_correlation > 0
                then 2 * split_half_correlation / (1 + split_half_correlation)
        end as retest_correlation
    from {{ ref('int_concepts_correlated') }}
),

panels as (
    select * from {{ ref('int_estimate_hashes') }}
    where source = 'generated'
)

select
    correlations.survey_id,
    correlations.question_id,
    correlations.concept_count,
    correlations.correlation,
    correlations.split_half_correlation,
    {{ compute_attainment('correlation') }} as correlation_attainment,
    {{ compute_attainment('chance_correlation') }} as chance_attainment,
    correlations.note,
    correlations.retest_correlation,
    correlations.rater_id,
    panels.is_primary
from correlations
inner join panels using (panel_key, rater_id)
