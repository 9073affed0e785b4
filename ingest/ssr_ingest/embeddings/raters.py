"""Assign raters to surveys, and register those that seeds/raters.csv does not define."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from ssr_ingest.config.project import get_seed_path, read_seed
from ssr_ingest.config.settings import RaterConfig, Settings, format_pydantic_error
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import Connection, fetch_records, fetch_scalar, sync_rows


@dataclass(frozen=True)
class RaterAssignment:
    """A rater and the surveys that this run may embed for it. `survey_ids=None` means all."""

    rater: RaterConfig
    survey_ids: list[str] | None = None


def read_seed_raters() -> list[RaterConfig]:
    """Read and validate the raters in seeds/raters.csv."""
    try:
        return [RaterConfig.model_validate(row) for row in read_seed("raters")]
    except ValidationError as error:
        raise SsrError(f"{get_seed_path('raters')}: {format_pydantic_error(error)}") from None


def assign_raters(
    settings: Settings, embedders: Sequence[str], survey_ids: list[str]
) -> list[RaterAssignment]:
    """Return the seed's raters, those in `settings`, and a copy of the seed's per extra embedder.

    `embedders` come from the command line and apply only to `survey_ids`. `settings.embedders`
    apply to all surveys.
    """
    seed_raters = read_seed_raters()
    assignments = [RaterAssignment(rater) for rater in [*seed_raters, *settings.raters]]
    scopes = dict.fromkeys(embedders, survey_ids) | dict.fromkeys(settings.embedders)
    for embedder, scope in scopes.items():
        for rater in seed_raters:
            if rater.embedder == "local":
                overrides = {"rater_id": f"{rater.rater_id}@{embedder}", "embedder": embedder}
                assignments.append(RaterAssignment(rater.model_copy(update=overrides), scope))
    return assignments


def assign_study_raters(
    connection: Connection, embedders: Sequence[str], survey_ids: list[str]
) -> list[RaterAssignment]:
    """Return ablations of the paper's method, which rate only responses with a reference rating."""
    custom_anchor_sets = fetch_scalar(
        connection,
        """
        select list(distinct statement.anchor_set)
        from raw.anchors, unnest(statements) as unnested(statement)
        where replaced_in is null and list_contains(?, survey_id)
        """,
        [survey_ids],
    )
    built_in_anchor_sets = [row["anchor_set"] for row in read_seed("anchor_statements")]

    variants: dict[str, dict[str, object]] = {}
    for mode in ("symmetric", "asymmetric"):
        variants[f"ablation:{mode}"] = {"mode": mode, "with_question": False}
        variants[f"ablation:{mode}/with_question"] = {"mode": mode, "with_question": True}
    for anchor_set in sorted({*(custom_anchor_sets or []), *built_in_anchor_sets}):
        variants[f"anchors:{'_'.join(anchor_set.split())}"] = {"anchor_sets": anchor_set}

    assignments = []
    for embedder in dict.fromkeys(["local", *embedders]):
        for variant_name, overrides in variants.items():
            rater_id = variant_name if embedder == "local" else f"{variant_name}@{embedder}"
            rater = RaterConfig.model_validate(
                overrides | {"rater_id": rater_id, "embedder": embedder, "labelled_only": True}
            )
            assignments.append(RaterAssignment(rater, survey_ids))
    return assignments


def register_raters(connection: Connection, assignments: list[RaterAssignment]) -> None:
    """Write the raters in `assignments` to raw.raters, except those that the seed defines.

    A rater that a command-line option added to a survey is kept, so its ratings stay in the marts.
    """
    rows_by_rater_id = {
        row["rater_id"]: row
        for row in fetch_records(connection, "from raw.raters where survey_ids is not null")
    }
    seed_raters = read_seed_raters()
    for assignment in assignments:
        rater, survey_ids = assignment.rater, assignment.survey_ids
        if rater in seed_raters:
            continue
        if survey_ids is not None:
            stored_survey_ids = rows_by_rater_id.get(rater.rater_id, {}).get("survey_ids", [])
            survey_ids = sorted({*survey_ids, *stored_survey_ids})
        rows_by_rater_id[rater.rater_id] = rater.model_dump() | {"survey_ids": survey_ids}
    sync_rows(connection, "raw.raters", list(rows_by_rater_id.values()))
