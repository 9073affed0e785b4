"""The public Python API: rate a DataFrame's texts with the same SQL as `ssr run`."""

from pathlib import Path
from typing import TYPE_CHECKING

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError

if TYPE_CHECKING:
    import pandas as pd


def rate(
    frame: pd.DataFrame,
    *,
    text: str = "text",
    family: str | None = None,
    scale: tuple[int, int] | None = None,
    low_label: str | None = None,
    high_label: str | None = None,
    question: str = "",
    rater: str = "default",
    local_model: str | None = None,
    home: Path | str | None = None,
) -> pd.DataFrame:
    """Return a copy of `frame` with a predicted rating for each row's text.

    The added columns are `status`, `rating`, `expected_rating`, `confidence` and one
    `probability_<point>` per scale point. The texts are not stored.

    Args:
        frame: One row per response.
        text: The name of the column that holds the texts.
        family: The construct that the question measures, such as "satisfaction" or "nps".
        scale: The lowest and highest rating. The default is (1, 5), or (0, 10) for "nps".
        low_label: The label of the lowest point.
        high_label: The label of the highest point.
        question: The question's wording, for raters that use it.
        rater: The id of an SSR rater.
        local_model: A preset, model name or model directory for the built-in raters.
        home: The state directory, which provides ssr.yml and caches the anchor vectors.

    Raises:
        SsrError: If `frame` has no column `text`, or already has one of the added columns.
    """
    import pandas as pd

    from ssr_ingest.batches.questions import QuestionOptions
    from ssr_warehouse.pipeline.rate_in_memory import rate_texts

    if text not in frame.columns:
        raise SsrError(f"There is no column {text!r}. Choose from: {', '.join(map(str, frame))}.")
    question_row = QuestionOptions(family, scale, low_label, high_label).build_row("q", question)
    points = range(question_row["scale_min"], question_row["scale_max"] + 1)
    dtypes = {"status": "string", "rating": "Int64", "expected_rating": float, "confidence": float}
    dtypes |= {f"probability_{point}": float for point in points}
    for name in dtypes:
        if name in frame.columns:
            raise SsrError(f"The result would overwrite the column {name!r}. Rename it first.")

    texts = ["" if pd.isna(value) else str(value) for value in frame[text]]
    paths = WarehousePaths.from_directory(home)
    rows = rate_texts(paths, texts, question_row, rater, local_model)
    flat_rows = [
        row | {f"probability_{point}": value for point, value in row["probabilities"].items()}
        for row in rows
    ]
    ratings = pd.DataFrame(flat_rows, columns=list(dtypes)).astype(dtypes)
    # Assign arrays rather than Series, so that pandas does not align them on `frame`'s index.
    return frame.assign(**{name: column.array for name, column in ratings.items()})
