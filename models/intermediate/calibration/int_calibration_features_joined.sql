{{ config(materialized='view') }}

-- Bi-encoder embeddings encode a text's topic as well as its rating.
select
    embeddings.vector_row,
    embeddings.text_key,
    embeddings.vector
from {{ ref('stg_raw__embeddings') }} as embeddings
inner join {{ ref('int_raters_defined') }} as raters
    on embeddings.space_id = raters.space_id and embeddings.role = raters.response_role
where raters.rater_id = 'paper'
