-- A preset's space id included its level adapter. Keep its bi-encoder vectors under the model's id.
create temp table moved as
from (
    values
        ('012adb01f60684ec', '78c8b5007af29ec0'),
        ('219fcf68a602f1b0', 'e2f68a27c0bae178'),
        ('a87415015f030349', '5d477b1e23846d60')
) as moved(space_id, plain_id);

alter table raw.embeddings rename to adapted_embeddings;
create table raw.embeddings (
    space_id varchar not null,
    role varchar not null,
    text_key bigint not null,
    vector float[] not null,
    screening varchar,
    revision bigint not null,
    prompt_key bigint not null
);
insert into raw.embeddings
select coalesce(plain_id, space_id), role, text_key, vector, null, revision, 0
from raw.adapted_embeddings left join moved using (space_id);
drop table raw.adapted_embeddings;

alter table raw.embedders rename adapter_fitted_on to fitted_on;
update raw.embedders set space_id = plain_id, fitted_on = null
from moved where moved.space_id = embedders.space_id;
drop table moved;
