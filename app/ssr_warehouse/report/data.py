"""Query the published marts for one survey of the report."""

import re
from typing import Any

from ssr_ingest.storage.database import Connection, fetch_records

type MartRows = list[dict[str, Any]]

MAX_RATERS = 8
# Control characters are not allowed in a chart, and bidirectional overrides can mislead.
UNPRINTABLE_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")

# The primary and built-in raters, then those that rated the most. The study's are left out.
DISPLAYED_RATERS_SQL = f"""
    with primary_raters as (select primary_rater from dim_surveys where survey_id = $survey),
    displayed_raters as (
        select rater_id from fct_rater_failures join dim_raters using (rater_id)
        where survey_id = $survey and not labelled_only
        order by
            rater_id <> (from primary_raters), rater_id not in ('default', 'paper'),
            response_count desc, rater_id
        limit {MAX_RATERS}
    )
"""
DISPLAYED_RATER_FILTER_SQL = "survey_id = $survey and rater_id in (from displayed_raters)"
PRIMARY_RATER_FILTER_SQL = "survey_id = $survey and rater_id = (from primary_raters)"

QUERIES = {
    "questions": """
        from dim_questions join (
            select
                survey_id, question_id,
                count(*) filter (source = 'human') as human_count,
                count(*) filter (source = 'generated') as generated_count,
                count(reference_rating) filter (source = 'generated') as targeted_count
            from dim_responses where survey_id = $survey group by all
        ) using (survey_id, question_id)
        order by question_order
    """,
    "raters": "from dim_raters order by rater_id",
    "estimates": """
        from fct_question_estimates
        where survey_id = $survey and is_recommended
            and (segment_name is null or metric in ('mean', 'nps'))
        order by segment_name, segment_order
    """,
    "comparisons": """
        from fct_comparisons
        where survey_id = $survey and metric in ('mean', 'nps')
            and (is_significant or segment_name = 'wave')
        order by segment_name, segment_order, baseline_value
    """,
    "trends": """
        from fct_segment_trends
        where survey_id = $survey and metric in ('mean', 'nps') and change is not null
        order by adjusted_p_value, p_value, segment_name, segment_order
    """,
    "themes": """
        from rpt_themes join (
            select survey_id, question_id, theme, is_general, emerged_in_wave from dim_themes
        ) using (survey_id, question_id, theme)
        where survey_id = $survey and segment_name = 'everyone' and answer_count > 0
        order by is_general, share desc, theme
    """,
    "theme_changes": "from fct_theme_changes where survey_id = $survey order by cause_order",
    "quotes": "from fct_theme_quotes where survey_id = $survey order by quote_order",
    # For a question with no themes. The longer of two answers with one rating says more.
    "example_texts": """
        , answers as (
            select
                question_id, source, text, response_id,
                coalesce(responses.reference_rating, expected_rating) as score
            from dim_responses as responses
            left join (
                select question_id, response_id, expected_rating from fct_ratings
                where survey_id = $survey and rater_id = (from primary_raters)
            ) using (question_id, response_id)
            anti join (from dim_themes where survey_id = $survey) using (question_id)
            where survey_id = $survey and length(text) between 20 and 200
        )
        select
            question_id, source,
            min_by(text, (score, -length(text), response_id), 6) filter (score is not null) as low,
            max_by(text, (score, length(text), response_id), 6) filter (score is not null) as high,
            min_by(text, md5(response_id), 12) as some_texts
        from answers group by all
    """,
    "concepts": "from fct_concept_ranks where survey_id = $survey order by concept_rank, concept",
    "fidelity": """
        from fct_rater_fidelity
        where survey_id = $survey and coalesce(segment_name, 'concept') = 'concept' order by all
    """,
    "attainment": "from fct_rater_attainment where survey_id = $survey",
    "gaps": "from fct_panel_gaps where survey_id = $survey order by all",
    "accuracy": f"""
        from fct_rater_accuracy where {DISPLAYED_RATER_FILTER_SQL}
        order by source desc, exact_share desc
    """,
    "domains": f"from fct_domain_accuracy where {PRIMARY_RATER_FILTER_SQL} order by all",
    "errors": f"""
        select
            rater_id, source, scale_points, rating - reference_rating as error,
            sum(scored_count) / sum(sum(scored_count))
                over (partition by rater_id, source, scale_points) as share
        from fct_confusion where {DISPLAYED_RATER_FILTER_SQL}
        group by rater_id, source, scale_points, error order by all
    """,
    "compression": f"""
        from fct_compression join dim_raters using (rater_id)
        where {DISPLAYED_RATER_FILTER_SQL} and baseline_rater_id in (from displayed_raters)
            and (from primary_raters) in (rater_id, baseline_rater_id)
            and (rater_id <> 'calibrated' or rater_id = (from primary_raters))
        order by method, paired_count desc, rater_id, baseline_rater_id
    """,
    "similarities": f"from fct_similarity_profile where {PRIMARY_RATER_FILTER_SQL} order by all",
    "calibration": f"""
        from fct_confidence_calibration where {PRIMARY_RATER_FILTER_SQL} and scored_count >= 10
        order by all
    """,
    "queue": """
        select *, count(*) over () as total from fct_review_queue where survey_id = $survey
        order by priority limit 10
    """,
    "failures": f"""
        from fct_rater_failures where {DISPLAYED_RATER_FILTER_SQL} and failed_count > 0
        order by all
    """,
    "drift": """
        from fct_drift where survey_id = $survey and drift is not null
        order by batch_id desc limit 5
    """,
}


def read_survey(marts: Connection, survey: dict[str, Any]) -> dict[str, Any]:
    """Return the `survey` row with the result of each of QUERIES under its name."""
    parameters: Any = {"survey": survey["survey_id"]}
    rows_by_query = {
        name: fetch_records(marts, DISPLAYED_RATERS_SQL + sql, parameters)
        for name, sql in QUERIES.items()
    }
    return _replace_unprintable(survey) | {
        name: [*map(_replace_unprintable, rows)] for name, rows in rows_by_query.items()
    }


def _replace_unprintable(row: dict[str, Any]) -> dict[str, Any]:
    return {
        name: UNPRINTABLE_PATTERN.sub(" ", value) if isinstance(value, str) else value
        for name, value in row.items()
    }


def read_checks(marts: Connection) -> MartRows:
    return fetch_records(
        marts,
        "from fct_quality_checks qualify revision = max(revision) over (partition by suite) "
        "order by suite",
    )


def filter_rows(rows: MartRows, **expected: Any) -> MartRows:
    """Return the rows that have every `expected` column value."""
    return [row for row in rows if expected.items() <= row.items()]
