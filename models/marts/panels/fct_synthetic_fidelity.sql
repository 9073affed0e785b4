select * exclude (is_primary) from {{ ref('fct_rater_fidelity') }}
where is_primary
