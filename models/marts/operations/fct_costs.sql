with calls as (
    select * from {{ ref('stg_raw__provider_calls') }}
)

select
    called_on,
    purpose,
    provider,
    model,
    is_batch,
    is_price_known,
    count(*) as call_count,
    count(case when status not in ('answered', 'pending') then 1 end) as failed_count,
    count(case when status = 'pending' then 1 end) as pending_count,
    cast(coalesce(sum(input_tokens), 0) as bigint) as input_tokens,
    cast(coalesce(sum(output_tokens), 0) as bigint) as output_tokens,
    cast(sum(cast(cost_usd as decimal(18, 10))) as double) as cost_usd
from calls
group by all
