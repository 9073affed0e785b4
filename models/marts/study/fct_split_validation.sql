select
    survey_id,
    rater_id,
    source,
    scale_points,
    metric,
    cluster_count,
    mean,
    sd,
    low,
    high,
    untested_reason
from {{ ref('int_splits_validated') }}
