select
    {{ rater_keys }},
    baseline_rater_id as baseline,
    concat(rater_id, ' / ', baseline_rater_id, {{ suffix }}) as pair,
    paired_count as answers,
    variance_ratio,
    {{ format_interval('variance_ratio_') }} as variance_ratio_interval,
    spread_ratio,
    baseline_spread_ratio,
    error_correlation,
    verdict
from rpt_compression
