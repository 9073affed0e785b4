"""The quality suites: queries that measure the data, and expectations about the measurements.

Suite names, column names and descriptions are stored in raw.quality_checks, so they are data.
"""

from dataclasses import dataclass
from typing import Any

# The name of a Great Expectations class, and its arguments. Importing the classes takes seconds.
type ExpectationSpec = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class QualitySuite:
    """A query and the expectations about its result.

    `query` returns one narrow row per record, with a `record` column that identifies it in failure
    messages. In an input suite, `$since` is the last revision that passed, so that older rows are
    not read again.
    """

    name: str
    query: str
    expectations: list[ExpectationSpec]


def _expect_between(
    column: str,
    min_value: float | None,
    max_value: float | None,
    description: str,
    **options: object,
) -> ExpectationSpec:
    arguments = {
        "column": column,
        "min_value": min_value,
        "max_value": max_value,
        "description": description,
    }
    return "ExpectColumnValuesToBeBetween", arguments | options


def _expect_in_set(
    column: str, values: list[object], description: str, **options: object
) -> ExpectationSpec:
    arguments = {"column": column, "value_set": values, "description": description}
    return "ExpectColumnValuesToBeInSet", arguments | options


def _expect_true(column: str, description: str, **options: object) -> ExpectationSpec:
    return _expect_in_set(column, [True], description, **options)


NEW_ROWS_FILTER_SQL = """
    replaced_in is null and batch_id in (select batch_id from raw.batches where revision > $since)
"""

INPUT_SUITES = [
    QualitySuite(
        "batches",
        """
        select
            'batch ' || batch_id as record,
            row_count = new_row_count + unchanged_row_count + corrected_row_count
                + erased_row_count + coalesce(list_sum(map_values(exclusions)), 0) as is_balanced
        from raw.batches where revision > $since and row_count is not null
        """,
        [_expect_true("is_balanced", "Each row of a file is stored, excluded or erased")],
    ),
    QualitySuite(
        "responses",
        f"""
        select
            question_id || '/' || response_id as record,
            count(*) over (partition by survey_id, question_id, response_id) = 1 as is_unique,
            questions.scale_min is not null as has_question,
            responses.text <> '' or reference_rating is not null as has_text,
            coalesce(reference_rating between scale_min and scale_max, true) as is_on_scale,
            source,
            weight
        from (from raw.responses where {NEW_ROWS_FILTER_SQL}) as responses
        left join (from raw.questions where replaced_in is null) as questions
            using (survey_id, question_id)
        """,
        [
            _expect_true("is_unique", "Each response appears once"),
            _expect_true("has_question", "Each response answers a known question"),
            _expect_true("is_on_scale", "Reference ratings are on their scale"),
            _expect_in_set("source", ["human", "generated"], "The source is human or generated"),
            _expect_between("weight", 0, None, "Weights are not negative"),
            _expect_true(
                "has_text",
                "At least half of the answers have text or a rating",
                mostly=0.5,
                severity="warning",
            ),
        ],
    ),
    QualitySuite(
        "vectors",
        """
        select
            text_key::varchar as record,
            coalesce(nullif(sqrt(list_inner_product(vector, vector)), 'nan'), 0) as length,
            len(vector) = max(len(vector)) over (partition by space_id) as has_model_width,
            count(*) over (partition by space_id, role, text_key, prompt_key) = 1 as is_unique
        from raw.embeddings where revision > $since
        """,
        [
            _expect_between("length", 0.99, 1.01, "Vectors are finite and of unit length"),
            _expect_true("has_model_width", "A model's vectors all have one width"),
            _expect_true("is_unique", "Each text is embedded once per model, role and prompt"),
        ],
    ),
    QualitySuite(
        "llm_ratings",
        f"""
        select
            question_id || '/' || response_id as record,
            status = 'rated' as is_rated,
            (status = 'rated') = (rating is not null) as failure_is_null,
            coalesce(rating between scale_min and scale_max, true) as is_on_scale,
            confidence,
            count(rating) over rater < 30 or stddev_pop(rating) over rater > 0 as ratings_vary
        from (
            from raw.recorded_ratings where {NEW_ROWS_FILTER_SQL}
            union all by name
            from raw.llm_ratings where revision > $since and status not in ('pending', 'empty_text')
        )
        window rater as (partition by rater_id)
        """,
        [
            _expect_true("failure_is_null", "A failed rating has no number"),
            _expect_true("is_on_scale", "LLM ratings are on their scale"),
            _expect_between("confidence", 0, 1, "LLM confidence is from 0 to 1"),
            _expect_true(
                "is_rated", "At most 10% of LLM ratings failed", mostly=0.9, severity="warning"
            ),
            _expect_true(
                "ratings_vary", "No LLM gave every answer the same rating", severity="warning"
            ),
        ],
    ),
]

MART_SUITES = [
    QualitySuite(
        "drift",
        """
        select
            survey_id || '/' || question_id || ' (' || drift || ')' as record,
            drift is null as is_steady
        from main.fct_drift
        qualify batch_id = max(batch_id) over (partition by survey_id, question_id, source)
        """,
        [
            _expect_true(
                "is_steady", "The latest batch is like the earlier ones", severity="warning"
            )
        ],
    ),
    QualitySuite(
        "panels",
        """
        select coalesce(rtrim(message, '.'), survey_id) as record, message is null as has_met
        from main.dim_surveys left join main.fct_panel_gaps using (survey_id)
        """,
        [
            _expect_true(
                "has_met", "A panel's answers meet people's under one question", severity="warning"
            )
        ],
    ),
    QualitySuite(
        "marts",
        """
        select
            survey_id || '/' || question_id || '/' || rater_id as record,
            avg((status = 'other_language')::int) < 0.2 as is_in_models_language,
            count(rating) < 30 or stddev_pop(expected_rating) > 0 as ratings_vary
        from main.fct_ratings
        group by survey_id, question_id, rater_id
        """,
        [
            _expect_true(
                "is_in_models_language",
                "Answers are in English. For other languages use --preset multilingual",
                severity="warning",
            ),
            _expect_true(
                "ratings_vary", "No question's ratings are all the same", severity="warning"
            ),
        ],
    ),
]
