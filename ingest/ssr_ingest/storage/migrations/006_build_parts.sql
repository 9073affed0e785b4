alter table raw.builds add column study_key bigint;
alter table raw.builds add column built_study_key bigint;
alter table raw.builds add column models json;
