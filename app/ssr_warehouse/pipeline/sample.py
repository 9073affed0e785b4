"""Write a random sample of answers for annotators to label."""

from pathlib import Path

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.csv_output import write_csv
from ssr_ingest.storage.database import open_transaction, open_warehouse
from ssr_ingest.storage.samples import draw_label_sample
from ssr_warehouse.pipeline.erasure_marker import validate_no_pending_erasure


def write_sample(
    paths: WarehousePaths,
    survey_id: str,
    question_id: str | None,
    size: int,
    seed: int,
    output_directory: Path,
) -> int:
    """Write up to `size` unlabelled answers per question to labels.csv. Return the row count."""
    labels_path = output_directory / "labels.csv"
    if labels_path.exists():
        raise SsrError(f"{labels_path} exists, and may contain labels. Choose another --out.")
    if not paths.database_path.exists():
        raise SsrError(f"Nothing is loaded in {paths.root}.")
    with (
        paths.acquire_lock(),
        open_warehouse(paths.database_path) as connection,
        open_transaction(connection),
    ):
        validate_no_pending_erasure(paths)
        rows = draw_label_sample(connection, survey_id, question_id, size, seed)
        if not rows:
            raise SsrError(
                f"Survey {survey_id!r} has no unlabelled human answers. `ssr status` lists surveys."
            )
        write_csv(labels_path, rows)
    return len(rows)
