"""Reject a mix of weighted and unweighted responses, in which either could dominate an estimate."""

from pathlib import Path

from ssr_ingest.errors import ValidationError
from ssr_ingest.storage.database import fetch_records
from ssr_ingest.storage.writer import BatchWriter

# A weight of 0 only excludes a row, so it does not count as weighting.
MIXED_WEIGHTS_SQL = """
    select
        question_id,
        bool_or(weight not in (0, 1)) filter (batch_id = $2) as is_weighted,
        bool_or(weight not in (0, 1)) filter (batch_id <> $2) as was_weighted
    from raw.responses
    where survey_id = $1 and replaced_in is null
    group by question_id, source
    having is_weighted <> was_weighted
    order by question_id
"""


def validate_weight_consistency(writer: BatchWriter, path: Path, *, has_weights: bool) -> None:
    """Reject the batch if only the new or only the stored responses to a question are weighted.

    `has_weights` is whether the file has a weight column, in which case weights of 1 are valid.
    """
    parameters = [writer.survey_id, writer.batch_id]
    for row in fetch_records(writer.connection, MIXED_WEIGHTS_SQL, parameters):
        if row["is_weighted"]:
            message = (
                f"{path} has weights, and the stored responses to {row['question_id']!r} have "
                "none. Load those again with weights, in the same file."
            )
        elif not has_weights:
            message = (
                f"{path} has no weights, and the stored responses to {row['question_id']!r} have. "
                "Give it a weight column."
            )
        else:
            continue
        raise ValidationError(
            message, ("Or, if a row without a weight should count as 1", {"mix_weights": True})
        )
