-- Batches that differ from those before them, newest first.
select * from {{ ref('fct_drift') }}
where drift is not null
order by batch_id desc
