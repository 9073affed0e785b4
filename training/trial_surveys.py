"""Rate surveys made of held-out public texts through the ordinary pipeline."""

import tempfile
from pathlib import Path

import duckdb
import pandas as pd

from examples import create_rng, read_rows
from public_examples import is_row_held_out
from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.formats.csv_output import write_csv
from ssr_warehouse.pipeline.ingest import RunRequest
from ssr_warehouse.pipeline.run import run_pipeline

MAX_SURVEY_ROWS = 300
# The sets that have a full scale, each with a question, a family and end labels.
SURVEYS = {
    "cebab_writers": ("How was your visit?", "satisfaction", "", ""),
    "cebab_readers": ("How would you rate this restaurant?", "quality", "", ""),
    "recipes": ("How likely are you to recommend this recipe?", "likelihood", "", ""),
    "finefood": ("How satisfied are you with this product?", "satisfaction", "", ""),
    "distress": ("How worried does this news make you?", "concern", "", ""),
    "stress": ("What is stressing you?", "", "Not stressful", "Extremely stressful"),
}
RATINGS_SQL = """
    select
        question_id, rater_id, model, level_temperature is not null as is_adapted,
        reference_rating - scale_min as reference, list(probability order by point) as probabilities
    from fct_rating_probabilities
    join dim_responses using (survey_id, question_id, response_id)
    join dim_questions using (survey_id, question_id)
    join dim_raters using (rater_id)
    where rater_id in ('default', 'paper')
    group by response_id, question_id, rater_id, model, is_adapted, reference
    order by question_id, rater_id, response_id
"""


def rate_trial_surveys(public: Path, preset: str) -> pd.DataFrame:
    questions, responses = [], []
    for name, (text, family, low, high) in SURVEYS.items():
        rows = [row for row in read_rows(public / f"{name}.csv") if is_row_held_out(name, row)]
        rows = create_rng(name).sample(rows, min(MAX_SURVEY_ROWS, len(rows)))
        questions.append(
            {"question_id": name, "text": text, "family": family}
            | {"low_label": low, "high_label": high}
            | {end: rows[0][end] for end in ("scale_min", "scale_max")}
        )
        responses += [
            {"question_id": name, "response_id": number, "text": row["text"]}
            | {"reference_rating": round(float(row["rating"]))}
            for number, row in enumerate(rows)
        ]
    with tempfile.TemporaryDirectory() as name:
        batch, paths = Path(name, "trial"), WarehousePaths.from_directory(Path(name, "home"))
        write_csv(batch / "questions.csv", questions)
        write_csv(batch / "responses.csv", responses)
        run_pipeline(paths, RunRequest((batch,), overrides={"local_model": preset}))
        with duckdb.connect(paths.current_link / "marts.duckdb", read_only=True) as marts:
            return marts.sql(RATINGS_SQL).df()
