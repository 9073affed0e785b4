select
    * exclude (response_key, cluster_key, shared_cluster_key, confidence),
    shared_cluster_key as cluster_key,
    sum(cast(confidence as decimal(18, 15))) as confidence_sum,
    count(*) as response_count
from {{ ref('int_grid_ratings_computed') }}
where {{ is_new_key('survey_key') }}
group by all
