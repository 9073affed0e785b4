-- Which families are rated well? The paper's table uses a temperature of 0.2.
select
    survey_id,
    rater_id,
    source,
    slice_value as family,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_mapping_grid') }}
where slice_name = 'family' and normalization = 'min_max' and temperature = 0.2
order by all
