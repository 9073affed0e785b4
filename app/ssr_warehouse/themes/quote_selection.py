"""Rank quote candidates by theme strength, then fetch only their texts in one query."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ssr_ingest.theme_discovery.terms import filter_topic_terms, stem_word, tokenize_text
from ssr_warehouse.statistics.frames import RelationRow
from ssr_warehouse.themes.assignments import ThemeAssignments
from ssr_warehouse.themes.quotes import MAX_QUOTE_CHARACTERS, select_quotes

QUOTE_COLUMNS = {
    **dict.fromkeys(["kind", "response_id", "quote"], pa.string()),
    "quote_order": pa.int32(),
    "score": pa.float64(),
}
# Kind -> (direction from the mean, quote count).
QUOTE_KINDS = {"typical": (0, 3), "low": (-1, 2), "high": (1, 2)}
CANDIDATES_PER_QUOTE = 6
MIN_QUOTE_CHARACTERS = 20
# How far from the mean an answer must lie, as a share of the scale, to be clearly on one side.
MIN_DEVIATION_SHARE = 0.15


@dataclass(frozen=True)
class QuoteRequest:
    quotes: list[RelationRow]
    kind: str
    quote_count: int
    keywords: list[str]
    response_keys: list[int]
    ratings: list[float]


class QuoteSelector:
    """Collects quote requests. The lists that it returns are empty until `resolve_requests`."""

    def __init__(self) -> None:
        self._requests: list[QuoteRequest] = []

    def set_question(self, assignments: ThemeAssignments, themes: list[RelationRow]) -> None:
        self._assignments, self._response_keys = (
            assignments,
            assignments.table["response_key"].to_numpy(),
        )
        self._keywords = [
            theme["keywords"]
            or [
                word
                for word in tokenize_text(theme["theme"])
                if filter_topic_terms([stem_word(word)])
            ]
            for theme in themes
        ]

    def request_theme_quotes(self, theme: int) -> list[RelationRow]:
        quotes: list[RelationRow] = []
        rows, scores = (
            np.flatnonzero(self._assignments.has_theme[:, theme]),
            self._assignments.ratings,
        )
        mean = 0.0 if np.isnan(scores).all() else float(np.nanmean(scores))
        for kind, (direction, count) in QUOTE_KINDS.items():
            self._add_request(
                quotes, kind, count, theme, self._filter_by_direction(rows, direction, mean)
            )
        return quotes

    def request_change_quotes(
        self, theme: int, wave_rows: Any, direction: float, baseline: float
    ) -> list[RelationRow]:
        """Request one quote from `wave_rows`, preferably on the `direction` side of `baseline`."""
        quotes: list[RelationRow] = []
        rows = wave_rows[self._assignments.has_theme[wave_rows, theme]]
        matching_rows = self._filter_by_direction(rows, direction, baseline)
        self._add_request(quotes, "change", 1, theme, matching_rows if len(matching_rows) else rows)
        return quotes

    def resolve_requests(self, responses: Any) -> None:
        keys = ",".join(
            map(str, {key for request in self._requests for key in request.response_keys})
        )
        key_filter = f"response_key in (select try_cast(unnest(split('{keys}', ',')) as bigint))"
        rows = responses.filter(key_filter).select("response_key, response_id, text")
        responses_by_key = {
            key: id_and_text for key, *id_and_text in (rows.fetchall() if keys else [])
        }
        for request in self._requests:
            ids, texts = zip(*(responses_by_key[key] for key in request.response_keys), strict=True)
            for order, quote in enumerate(
                select_quotes(texts, request.keywords, request.quote_count), 1
            ):
                score = request.ratings[quote.index]
                row = {"kind": request.kind, "quote_order": order, "quote": quote.text}
                row |= {
                    "response_id": ids[quote.index],
                    "score": None if np.isnan(score) else score,
                }
                request.quotes.append(row)

    def _filter_by_direction(self, rows: Any, direction: float, mean: float) -> Any:
        if not direction:
            return rows
        question, deviations = (
            self._assignments.question_estimator.question,
            direction * (self._assignments.ratings[rows] - mean),
        )
        is_clear = deviations > MIN_DEVIATION_SHARE * (question.scale_max - question.scale_min)
        rows = rows[is_clear if is_clear.any() else deviations > 0]
        # Positive text with a low reference rating would not explain a low score.
        answers = self._assignments.question_estimator.responses
        agrees = direction * (answers.expected_rating[rows] + question.scale_min - mean) > 0
        return rows[agrees] if agrees.any() else rows

    def _add_request(
        self, quotes: list[RelationRow], kind: str, count: int, theme: int, rows: Any
    ) -> None:
        if not len(rows):
            return
        lengths = self._assignments.question_estimator.responses.text_length[rows]
        is_length_out_of_range = (lengths < MIN_QUOTE_CHARACTERS) | (lengths > MAX_QUOTE_CHARACTERS)
        rank_scores = self._assignments.strengths[rows, theme] * np.where(
            is_length_out_of_range, 0.85, 1
        )
        # Identical answers are equally typical, and would fill the list by themselves.
        unique_indices = np.unique(-rank_scores, return_index=True)[1]
        best = rows[unique_indices[: count * CANDIDATES_PER_QUOTE]]
        keys, scores = self._response_keys[best].tolist(), self._assignments.ratings[best].tolist()
        self._requests.append(
            QuoteRequest(quotes, kind, count, self._keywords[theme], keys, scores)
        )
