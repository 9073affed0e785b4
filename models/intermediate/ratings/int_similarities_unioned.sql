{{ config(materialized='view') }}

select
    similarity_key,
    similarity_sets
from {{ ref('int_similarities_computed') }}
union all
select
    similarity_key,
    [similarities] as similarity_sets
from {{ ref('stg_raw__recorded_similarities') }}
