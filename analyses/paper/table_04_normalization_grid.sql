-- Which normalisation and temperature score best?
select
    survey_id,
    rater_id,
    source,
    normalization,
    temperature,
    scored_count,
    exact_share,
    within_one_share,
    mae
from {{ ref('fct_mapping_grid') }}
where slice_name is null
order by all
