alter table raw.warehouse add column themed_revision bigint;

create table raw.codebooks (
    survey_id varchar not null,
    question_id varchar not null,
    themes struct(theme varchar, description varchar, keywords varchar[])[] not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

create table raw.theme_labels (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    text_key bigint not null,
    themes varchar[] not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

create table raw.found_themes (
    survey_id varchar not null,
    question_id varchar not null,
    theme varchar not null,
    keywords varchar[] not null,
    example_keys bigint[] not null,
    sample_id integer not null,
    batch_id integer not null
);

create table raw.theme_samples (
    survey_id varchar not null,
    question_id varchar not null,
    sample_id integer not null,
    text_keys bigint[] not null,
    is_for_codebook boolean not null,
    batch_id integer not null
);

create table raw.theme_searches (
    survey_id varchar not null,
    question_id varchar not null,
    surveyed_count bigint not null,
    batch_id integer not null
);

create table raw.theme_words (
    survey_id varchar not null,
    text varchar not null
);
