alter table raw.batches add column row_count bigint;
alter table raw.batches add column new_row_count bigint;
alter table raw.batches add column unchanged_row_count bigint;
alter table raw.batches add column corrected_row_count bigint;
alter table raw.batches add column erased_row_count bigint;
alter table raw.batches add column exclusions map(varchar, bigint);
alter table raw.export_rows add column context_key bigint;
alter table raw.export_rows add column modified_times bigint[];
