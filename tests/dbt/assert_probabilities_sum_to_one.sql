select rating_key
from {{ ref('int_ratings_unioned') }}
where
    probabilities is not null
    and not coalesce(
        abs(list_sum(probabilities) - 1) < 1e-9 and len(probabilities) = scale_points, false
    )
