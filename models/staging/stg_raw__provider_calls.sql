select
    purpose,
    provider,
    model,
    status,
    input_tokens,
    output_tokens,
    cost_usd,
    is_price_known,
    remote_batch_id is not null as is_batch,
    cast(timezone('UTC', called_at) as date) as called_on
from {{ source('raw', 'provider_calls') }}
