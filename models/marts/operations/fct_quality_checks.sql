select
    revision,
    suite,
    expectation,
    column_name,
    severity,
    is_passed,
    checked_count,
    failed_count,
    detail,
    checked_at
from {{ ref('stg_raw__quality_checks') }}
