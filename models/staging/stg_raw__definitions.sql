with mappings as (
    select * from {{ source('raw', 'mappings') }}
    where replaced_in is null
),

surveys as (
    select distinct survey_id from {{ source('raw', 'batches') }}
)

select
    surveys.survey_id,
    mappings.mapping ->> 'every' as wave_length,
    cast(mappings.mapping -> 'waves' as varchar[]) as stated_waves,
    coalesce(
        mappings.mapping ->> 'primary_rater', warehouse.primary_rater, {{ get_default_rater_id() }}
    ) as primary_rater
from surveys
cross join {{ source('raw', 'warehouse') }} as warehouse
left join mappings on surveys.survey_id = mappings.survey_id
