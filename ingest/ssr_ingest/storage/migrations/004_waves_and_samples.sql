alter table raw.warehouse add column primary_rater varchar;
alter table raw.batches add column wave varchar;
alter table raw.batches add column titles json;

create table raw.samples (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    text_key bigint not null,
    sample_id integer not null,
    seed varchar not null,
    drawn_from_count bigint not null
);
