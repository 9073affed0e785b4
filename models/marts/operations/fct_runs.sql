select
    run_id,
    started_at,
    finished_at,
    outcome,
    batch_count,
    changed_response_count,
    problem_count,
    spent_usd
from {{ ref('stg_raw__runs') }}
