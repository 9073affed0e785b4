select * exclude (is_primary) from {{ ref('fct_rater_attainment') }}
where is_primary
