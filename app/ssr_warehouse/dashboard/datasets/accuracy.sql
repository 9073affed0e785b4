select
    {{ rater_keys }},
    scored_count as answers,
    exact_share as exact,
    {{ format_share_interval('exact_') }} as exact_interval,
    within_one_share as within_one,
    {{ format_share_interval('within_one_') }} as within_one_interval,
    mae,
    bias
from fct_rater_accuracy
