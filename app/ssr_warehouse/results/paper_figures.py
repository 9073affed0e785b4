"""Compare the headline figures printed in the paper with the same figures in the marts."""

from dataclasses import dataclass
from typing import Any

from ssr_ingest.storage.database import Connection, fetch_records, fetch_scalar

# Rater ids of the authors' recorded results. 69 and 345 are the sizes of their two sets of texts.
CLAUDE = "recorded:claude-haiku-4-5-20251001"
GPT = "recorded:gpt-4o"
VOYAGE = "recorded:voyage-3.5-lite"
OPENAI = "recorded:text-embedding-3-small"
SSR_69 = f"{VOYAGE}/asymmetric/naturalistic/ablation_69"
SSR_345 = f"{VOYAGE}/asymmetric/naturalistic/generated_345"
CLAUDE_345 = f"{CLAUDE}/as_deployed/generated_345"
GPT_345 = f"{GPT}/as_deployed/generated_345"

EXACT_PERCENT_SQL = "100 * exact_share"
WITHIN_ONE_PERCENT_SQL = "100 * within_one_share"

# Each source is a mart and a where clause, to which the survey and rater conditions are appended.
MAPPING_GRID_SQL = (
    "fct_mapping_grid where slice_name is null and normalization = '{}' and temperature = {}"
)
ACCURACY_SQL = "fct_rater_accuracy where true"
CONDITIONS_SQL = "fct_condition_comparison where true"
COMPRESSION_SQL = "fct_compression where baseline_rater_id = '{}'"


@dataclass(frozen=True)
class HeadlineFigure:
    """A number as the paper prints it, and the SQL that selects its replayed value."""

    name: str
    paper_location: str
    printed_value: str
    rater_id: str
    value_sql: str
    source_sql: str


HEADLINE_FIGURES = [
    HeadlineFigure(
        "Pilot, formal anchors: % exact",
        "Table 6",
        "53",
        f"{VOYAGE}/symmetric/formal/pilot_formal",
        EXACT_PERCENT_SQL,
        MAPPING_GRID_SQL.format("none", 0.005),
    ),
    HeadlineFigure(
        "Pilot, naturalistic anchors: % exact",
        "Table 6",
        "82",
        f"{VOYAGE}/symmetric/naturalistic/pilot_naturalistic",
        EXACT_PERCENT_SQL,
        MAPPING_GRID_SQL.format("min_max", 0.2),
    ),
    HeadlineFigure(
        "69 texts, Voyage SSR: % exact", "Table 8", "67", SSR_69, EXACT_PERCENT_SQL, ACCURACY_SQL
    ),
    HeadlineFigure(
        "69 texts, Voyage SSR: % within one",
        "Table 8",
        "91",
        SSR_69,
        WITHIN_ONE_PERCENT_SQL,
        ACCURACY_SQL,
    ),
    HeadlineFigure(
        "69 texts, OpenAI SSR: % exact",
        "Table 15",
        "77",
        f"{OPENAI}/symmetric/naturalistic/providers_69",
        EXACT_PERCENT_SQL,
        MAPPING_GRID_SQL.format("min_max", 0.2),
    ),
    *(
        HeadlineFigure(
            f"69 texts, {name}: % exact",
            "Table 16",
            printed,
            rater_id,
            EXACT_PERCENT_SQL,
            ACCURACY_SQL,
        )
        for name, printed, rater_id in [
            ("Claude", "87", f"{CLAUDE}/as_deployed/multi_model"),
            ("GPT-4o", "83", f"{GPT}/as_deployed/multi_model"),
        ]
    ),
    *(
        HeadlineFigure(
            f"345 texts, {name}: {measure}", "Table 21", printed, rater_id, value, CONDITIONS_SQL
        )
        for name, rater_id, exact, variance in [
            ("Claude", CLAUDE_345, "73", "0.213"),
            ("GPT-4o", GPT_345, "75", "0.229"),
            ("Voyage SSR", SSR_345, "50", "0.870"),
        ]
        for measure, printed, value in [
            ("% exact", exact, EXACT_PERCENT_SQL),
            ("error variance", variance, "error_variance"),
        ]
    ),
    *(
        HeadlineFigure(f"Error variance, {name}", "Section 4.9", printed, CLAUDE_345, value, source)
        for name, printed, value, source in [
            ("SSR over Claude", "4", "1 / variance_ratio", COMPRESSION_SQL.format(SSR_345)),
            ("Claude over GPT-4o", "0.93", "variance_ratio", COMPRESSION_SQL.format(GPT_345)),
        ]
    ),
]


def compare_headline_figures(marts: Connection, survey_id: str) -> list[dict[str, Any]]:
    """Return one row per figure. It `agrees` if the replayed value rounds to the printed one."""
    rows = []
    for figure in HEADLINE_FIGURES:
        query = (
            f"select {figure.value_sql} from {figure.source_sql} and survey_id = ? and rater_id = ?"
        )
        replayed_value = fetch_scalar(marts, query, [survey_id, figure.rater_id])
        decimal_places = len(figure.printed_value.partition(".")[2])
        tolerance = 0.5 * 10**-decimal_places
        is_match = (
            replayed_value is not None
            and abs(replayed_value - float(figure.printed_value)) <= tolerance
        )
        rows.append(
            {
                "figure": figure.name,
                "in": figure.paper_location,
                "paper": figure.printed_value,
                "replayed": replayed_value,
                "agrees": is_match,
            }
        )
    return rows


def fetch_rater_accuracy(marts: Connection, survey_id: str) -> list[dict[str, Any]]:
    """Return the accuracy of this project's raters, excluding the authors' recorded ones."""
    return fetch_records(
        marts,
        """
        select
            rater_id, source, scored_count as texts, exact_share as exact,
            within_one_share as within_one, mae, bias
        from fct_rater_accuracy
        where survey_id = ? and not starts_with(rater_id, 'recorded:')
        order by source desc, rater_id
        """,
        [survey_id],
    )
