create schema raw;

-- The dbt macro content_key computes the same key.
create macro raw.content_key(content) as (md5_number_lower(content) >> 1)::bigint;

-- One row. `revision` is incremented by every write that can change a rating. The quality gate has
-- passed everything up to `checked_revision`. `primary_rater` is the setting in ssr.yml. Theme
-- discovery last ran at `themed_revision`.
create table raw.warehouse (
    format_version integer not null,
    revision bigint not null,
    checked_revision bigint not null,
    primary_rater varchar,
    themed_revision bigint
);

create table raw.batches (
    batch_id integer not null,
    revision bigint not null,
    survey_id varchar not null,
    source_path varchar not null,
    content_hash varchar not null,
    file_hashes json not null,
    response_count bigint not null,
    changed_response_count bigint not null,
    loader_version varchar not null,
    loaded_at timestamptz not null,
    -- The file's modification time, in Unix seconds. For an export, also a hash of its header, and
    -- its size in bytes if it has no trailing newline. All are null for a format 1 batch.
    modified_at double,
    layout_key bigint,
    cut_size bigint,
    -- The --wave name of the rows first loaded by this batch, and the header of each attribute.
    wave varchar,
    titles json,
    -- The data rows of its responses file, and what became of them. `exclusions` counts by reason.
    -- All are null if it had no such file, or was loaded before format 7.
    row_count bigint,
    new_row_count bigint,
    unchanged_row_count bigint,
    corrected_row_count bigint,
    erased_row_count bigint,
    exclusions map(varchar, bigint)
);

-- A table with `replaced_in` keeps every version of a row. `row_key` is a hash of the row's
-- content, and `replaced_in` is the batch that corrected it, or null while it is current.
create table raw.questions (
    survey_id varchar not null,
    question_id varchar not null,
    text varchar not null,
    family varchar not null,
    scale_min integer not null,
    scale_max integer not null,
    low_label varchar,
    high_label varchar,
    resolved_by varchar not null,
    is_reversed boolean not null,
    direction_basis varchar not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

create table raw.responses (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    text varchar not null,
    text_key bigint not null,
    reference_rating integer,
    source varchar not null,
    respondent_id varchar,
    weight double not null,
    case_id varchar,
    persona varchar,
    generator_model varchar,
    difficulty varchar,
    attributes json not null,
    first_batch_id integer not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- Reference ratings added after the responses. A later export cannot overwrite a separate table.
create table raw.labels (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    text_key bigint not null,
    scale_min integer not null,
    scale_max integer not null,
    reference_rating integer not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- The responses that each `ssr sample` drew, and the size of the population it drew from.
create table raw.samples (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    text_key bigint not null,
    sample_id integer not null,
    seed varchar not null,
    drawn_from_count bigint not null
);

-- One row per survey, with every population share that its estimates are raked to.
create table raw.targets (
    survey_id varchar not null,
    shares json not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- One row per survey that has exports or settings: its definition, except what raw.questions has.
create table raw.mappings (
    survey_id varchar not null,
    mapping json not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- Every version of each export row, for matching the rows of later exports. `content_key` hashes
-- the whole row, and `times` has each possible parse of its date. `seen_in`, `seen_at` and
-- `source_row` are the last batch that contained the row, that file's modification time, and the
-- row number in it. `is_gone` means that a later cumulative file lacked the row. An erased row has
-- a null `row_id`.
create table raw.export_rows (
    survey_id varchar not null,
    row_id varchar,
    id_key bigint not null,
    content_key bigint not null,
    times bigint[] not null,
    layout_key bigint not null,
    seen_in integer not null,
    seen_at double not null,
    source_row integer not null,
    is_gone boolean not null,
    batch_id integer not null,
    replaced_in integer,
    -- A hash of the cells that are neither answers nor times, and the row's modification time.
    context_key bigint,
    modified_times bigint[]
);

-- One row holds every statement for one target: a family or a question.
create table raw.anchors (
    survey_id varchar not null,
    origin varchar not null,
    target varchar not null,
    statements struct(
        anchor_set varchar, set_position integer, scale_points integer, point integer, text varchar
    )[] not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- One row per question of a themes.csv, with all its themes. The question_id '' is the default.
create table raw.codebooks (
    survey_id varchar not null,
    question_id varchar not null,
    themes struct(theme varchar, description varchar, keywords varchar[])[] not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- One row per response of a theme_labels.csv, with all the themes that annotators assigned to it.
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

-- The topics that theme discovery found. An emerging topic also has its cluster's texts. In this
-- table and the next two, `batch_id` is the last batch that had been loaded at the time.
create table raw.found_themes (
    survey_id varchar not null,
    question_id varchar not null,
    theme varchar not null,
    keywords varchar[] not null,
    example_keys bigint[] not null,
    sample_id integer not null,
    batch_id integer not null
);

-- The texts that themes are fitted on. A fixed sample keeps the themes stable between runs.
create table raw.theme_samples (
    survey_id varchar not null,
    question_id varchar not null,
    sample_id integer not null,
    text_keys bigint[] not null,
    is_for_codebook boolean not null,
    batch_id integer not null
);

-- Each question's last topic search, and its response count at the last full search.
create table raw.theme_searches (
    survey_id varchar not null,
    question_id varchar not null,
    surveyed_count bigint not null,
    batch_id integer not null
);

-- The words whose vectors a topic search requested.
create table raw.theme_words (
    survey_id varchar not null,
    text varchar not null
);

-- A recorded result stores the text key and scale that it was computed for.
create table raw.recorded_ratings (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    rater_id varchar not null,
    model varchar not null,
    prompt_variant varchar,
    with_question boolean,
    run varchar,
    text_key bigint not null,
    scale_min integer not null,
    scale_max integer not null,
    written_rating varchar not null,
    status varchar not null,
    rating integer,
    confidence double,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

create table raw.recorded_similarities (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    rater_id varchar not null,
    model varchar not null,
    mode varchar,
    with_question boolean,
    anchor_set varchar,
    run varchar,
    text_key bigint not null,
    scale_min integer not null,
    scale_max integer not null,
    similarities double[] not null,
    source_row integer,
    row_key bigint not null,
    batch_id integer not null,
    replaced_in integer
);

-- One row per response and live LLM rater. `input_key` hashes the text, question and settings.
create table raw.llm_ratings (
    survey_id varchar not null,
    question_id varchar not null,
    response_id varchar not null,
    rater_id varchar not null,
    model varchar not null,
    prompt_variant varchar not null,
    with_question boolean not null,
    temperature double,
    run varchar,
    settings_key bigint not null,
    input_key bigint not null,
    text_key bigint not null,
    scale_min integer not null,
    scale_max integer not null,
    call_key varchar,
    status varchar not null,
    rating integer,
    confidence double,
    revision bigint not null
);

-- One row per request to a provider. `call_key` hashes everything that affects the reply.
create table raw.provider_calls (
    call_key varchar not null,
    purpose varchar not null,
    provider varchar not null,
    model varchar not null,
    endpoint_key varchar not null,
    request json,
    text_key bigint,
    status varchar not null,
    reply_text varchar,
    raw_reply json,
    stop_reason varchar,
    input_tokens bigint,
    output_tokens bigint,
    cost_usd double not null,
    is_price_known boolean not null,
    remote_batch_id varchar,
    called_at timestamptz not null
);

-- Raters from ssr.yml apply to every survey. Those from the command line apply to `survey_ids`.
create table raw.raters (
    rater_id varchar not null,
    embedder varchar not null,
    mode varchar not null,
    with_question boolean not null,
    anchor_sets varchar not null,
    family_blend double not null,
    mapping varchar not null,
    normalization varchar not null,
    temperature double not null,
    epsilon double not null,
    level_temperature double,
    abstains boolean not null,
    labelled_only boolean not null,
    description varchar,
    survey_ids varchar[]
);

-- `mode` is a rater's mode, or `reader` for a preset's cross-encoder.
create table raw.embedders (
    embedder varchar not null,
    mode varchar not null,
    space_id varchar not null,
    model varchar not null,
    location varchar,
    revision varchar,
    response_role varchar not null,
    anchor_role varchar not null,
    fitted_on varchar
);

-- A cross-encoder embeds a text together with a question and its labels, which `prompt_key` hashes,
-- and outputs the abstention class in `screening`. For other models `prompt_key` is 0.
create table raw.embeddings (
    space_id varchar not null,
    role varchar not null,
    text_key bigint not null,
    vector float[] not null,
    screening varchar,
    revision bigint not null,
    prompt_key bigint not null
);

create table raw.quality_checks (
    revision bigint not null,
    suite varchar not null,
    expectation varchar not null,
    column_name varchar,
    severity varchar not null,
    is_passed boolean not null,
    checked_count bigint,
    failed_count bigint,
    detail varchar,
    checked_at timestamptz not null
);

-- The last recorded state of each inbox entry, so that an unchanged one is not read again.
create table raw.inbox (
    path varchar not null,
    signature varchar not null,
    set_aside_reason varchar,
    last_batch_id integer not null
);

-- Tombstones: the hashes of erased respondents, responses and batches.
create table raw.forgotten (
    key bigint not null
);

create table raw.runs (
    run_id integer not null,
    started_at timestamptz not null,
    finished_at timestamptz,
    outcome varchar not null,
    batch_count integer,
    changed_response_count bigint,
    problem_count integer,
    spent_usd double
);

-- Written by dbt's on-run-end hook, so that a plain `dbt build` can be published too.
-- `study_key` hashes the study's inputs, and `built_study_key` is that hash at its last build.
create table raw.builds (
    invocation_id varchar not null,
    revision bigint not null,
    is_complete boolean not null,
    failed_count integer not null,
    finished_at timestamptz not null,
    study_key bigint,
    built_study_key bigint,
    models json
);
