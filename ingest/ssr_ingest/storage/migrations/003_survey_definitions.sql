alter table raw.batches add column modified_at double;
alter table raw.batches add column layout_key bigint;
alter table raw.batches add column cut_size bigint;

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
    replaced_in integer
);

-- Convert each mapping from command-line options to a definition with headers and segment names.
create temp macro listed(header) as if(header is null, [], [header]);

create temp table asked_questions as
select
    mappings.row_key,
    list(
        json_object(
            'id', asked.key,
            'text', listed(asked.value ->> 'text'),
            'reference', listed(asked.value ->> 'reference'),
            'missing', coalesce(mapping -> 'missing_codes', '[]'),
            'labels', coalesce((
                select json_group_object(scale_min + place - 1, trim(level))
                from unnest(string_split(asked.value ->> 'levels', '|'))
                    with ordinality as levels(level, place)
            ), '{}')
        )
        order by asked.id
    ) as questions
from raw.mappings, json_each(mapping, '$.questions') as asked
join raw.questions
    on questions.survey_id = mappings.survey_id and question_id = asked.key
        and questions.replaced_in is null
group by mappings.row_key;

create temp table segments as
select survey_id, list(json_object('name', name, 'headers', [name], 'is_optional', true) order by name) as segments
from (
    select distinct survey_id, unnest(json_keys(attributes)) as name
    from raw.responses
    where source = 'human' and survey_id in (select survey_id from raw.mappings)
)
group by survey_id;

update raw.mappings set mapping = json_object(
    'is_complete', false,
    'id', listed(mapping ->> 'id'),
    'is_id_confirmed', (mapping ->> 'id') is not null,
    'weight', listed(mapping ->> 'weight'),
    'segments', coalesce((select segments from segments where survey_id = mappings.survey_id), []),
    'questions', coalesce((select questions from asked_questions where row_key = mappings.row_key), [])
);

drop table asked_questions;
drop table segments;
drop macro listed;
