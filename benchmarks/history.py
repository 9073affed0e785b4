"""Make batches of distinct answers, and long histories whose stored vectors are synthetic."""

import csv
import random
from pathlib import Path

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.project import PROJECT_DIR
from ssr_ingest.storage.database import open_revision, open_warehouse
from ssr_warehouse.pipeline.ingest import RunRequest
from ssr_warehouse.pipeline.run import run_ingest

SURVEY_ID = "visits"
FAMILIES = ("satisfaction", "ease", "value", "nps")
LABELLED_ONE_IN = 100
SEED_SIZE = 500
COPY_CHUNK_SIZE = 50_000


def read_bank_texts() -> list[str]:
    with (PROJECT_DIR / "training/bank/responses.csv").open(encoding="utf-8", newline="") as rows:
        texts = sorted({row["text"] for row in csv.DictReader(rows) if row["text"].isascii()})
    return random.Random(0).sample(texts, len(texts))


def write_batch(directory: Path, texts: list[str]) -> Path:
    """Write a batch with four questions, five regions and a reference for 1% of `texts`."""
    directory.mkdir(parents=True)
    questions = [
        ["question_id", "text", "family"],
        *([name, "How was it?", name] for name in FAMILIES),
    ]
    responses = [["response_id", "question_id", "text", "reference_rating", "region"]] + [
        [
            f"{directory.name}-{index}",
            FAMILIES[index % 4],
            text,
            "" if index % (LABELLED_ONE_IN + 1) else 4,
            f"r{index % 5}",
        ]
        for index, text in enumerate(texts)
    ]
    for name, rows in [("questions", questions), ("responses", responses)]:
        with (directory / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return directory


def make_history(paths: WarehousePaths, size: int, survey_count: int = 1) -> None:
    """Store `size` responses in equal surveys: a few embedded, the rest with jittered vectors."""
    seed = write_batch(paths.root / "seed", read_bank_texts()[-min(SEED_SIZE, size) :])
    run_ingest(paths, RunRequest((seed,), SURVEY_ID))
    with open_warehouse(paths.database_path) as warehouse:
        warehouse.execute(
            f"""
            select setseed(0);
            create temp table real as from raw.responses;
            create temp table surveys as
            select part, part + 1 as batch_id, if(part = 0, '{SURVEY_ID}', 's' || part) as survey_id
            from range({survey_count}) as parts(part)
            """
        )
        for table in ("batches", "questions"):
            key = ", raw.content_key(surveys.survey_id || row_key) as row_key"
            warehouse.execute(
                f"""
                insert into raw.{table}
                select original.* replace (
                    surveys.survey_id as survey_id, surveys.batch_id as batch_id
                    {"" if table == "batches" else key}
                )
                from raw.{table} as original, surveys where part > 0
                """
            )
        for start in range(SEED_SIZE, size, COPY_CHUNK_SIZE):
            with open_revision(warehouse) as revision:
                warehouse.execute(
                    f"""
                    create or replace temp table copies as
                    select
                        real.* exclude (survey_id, batch_id), surveys.* exclude (part), number,
                        text || ' ' || number as copy, raw.content_key(copy) as copy_key
                    from range({start}, {min(start + COPY_CHUNK_SIZE, size)}) as numbers(number)
                    join real on source_row = 2 + number % {SEED_SIZE}
                    join surveys on part = number * {survey_count} // {size};

                    insert into raw.embeddings by name
                    select
                        space_id, role, prompt_key, copy_key as text_key, {revision} as revision,
                        list_transform(vector, lambda part: part + 0.003 * (random() - 0.5))
                            as vector
                    from copies join raw.embeddings using (text_key);

                    insert into raw.responses by name
                    select * exclude (number, copy, copy_key) replace (
                        'r' || number as response_id, copy as text, copy_key as text_key,
                        0 as source_row, raw.content_key('r' || number) as row_key,
                        batch_id as first_batch_id
                    ) from copies
                    """
                )
        warehouse.execute("update raw.warehouse set checked_revision = revision")
