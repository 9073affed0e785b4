{{ config(materialized='view') }}

select
    *,
    'independent' as rating_condition
from {{ ref('int_ssr_ratings_computed') }}
union all by name
select
    *,
    'independent' as rating_condition
from {{ ref('int_calibrations_applied') }}
union all by name
select * from {{ ref('int_llm_ratings_matched') }}
