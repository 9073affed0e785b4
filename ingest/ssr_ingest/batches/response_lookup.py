"""Match each row of a ratings or labels file to its stored response."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ssr_ingest.batches.questions import Scale
from ssr_ingest.formats.table import Table
from ssr_ingest.storage.database import Connection, fetch_records
from ssr_ingest.storage.versions import RESPONSE_KEY_SQL, find_erased_ids


def match_responses(
    table: Table, connection: Connection, survey_id: str, scales: Mapping[str, Scale]
) -> tuple[Table, list[dict[str, Any]]]:
    """Return `table` without the rows of erased responses, and each remaining row's response.

    Raises SsrError if a row matches no stored response or several.
    """
    response_ids = table.get_cells("response_id")
    distinct_ids = list(set(response_ids))
    responses_by_id = defaultdict(list)
    for response in fetch_records(
        connection,
        """
        select question_id, response_id, text_key from raw.responses
        where replaced_in is null and survey_id = ? and response_id in (select unnest(?::varchar[]))
        """,
        [survey_id, distinct_ids],
    ):
        scale = scales[response["question_id"]]
        response |= {"scale_min": scale.low, "scale_max": scale.high}
        responses_by_id[response["response_id"]].append(response)

    def find_candidates(response_id: str, question_id: str) -> list[dict[str, Any]]:
        """Return the responses with `response_id`. An empty `question_id` matches any question."""
        return [
            row for row in responses_by_id[response_id] if question_id in ("", row["question_id"])
        ]

    def get_response(response_id: str, question_id: str) -> dict[str, Any]:
        candidates = find_candidates(response_id, question_id)
        if not candidates:
            raise ValueError(f"is {response_id!r}, which is not a response of this survey.")
        if len(candidates) > 1:
            raise ValueError(
                f"{response_id!r} answers several questions. Add a question_id column."
            )
        return candidates[0]

    erased_ids = find_erased_ids(connection, RESPONSE_KEY_SQL, survey_id, distinct_ids)
    keys = zip(response_ids, table.get_cells("question_id"), strict=True)
    table = table.select_rows(
        [
            index
            for index, (response_id, question_id) in enumerate(keys)
            if response_id not in erased_ids or find_candidates(response_id, question_id)
        ]
    )
    return table, table.parse_column("response_id", get_response, table.get_cells("question_id"))
