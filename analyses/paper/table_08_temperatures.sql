-- How much does the temperature matter?
select
    survey_id,
    rater_id,
    source,
    temperature,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_mapping_grid') }}
where slice_name is null and normalization = 'min_max'
order by all
