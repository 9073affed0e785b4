"""Pair stored rows with the rows of a file that has no ids, by one kind of evidence at a time."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property, partial

from ssr_ingest.identity.rows import ExportRow, SourceFile, StoredRow, list_answer_cells
from ssr_ingest.identity.time_zones import is_exact_zone_shift, list_zone_offsets
from ssr_ingest.identity.times import Timestamps, has_time_of_day, is_same_time

type RowPairs = dict[StoredRow, ExportRow]
type KeyFunction = Callable[[ExportRow | StoredRow], Hashable]
type RowIndex = dict[Hashable, list[ExportRow]]

# Two respondents seldom write the same text of this length.
MIN_LONG_TEXT_CHARACTERS = 30
# Alignment takes quadratic time. With more rows that differ, identical rows are paired in order.
MAX_ALIGNED_ROW_COUNT = 3000


class RowMatcher:
    """Each `match_` method returns `pairs` extended with matches for `stored_rows`."""

    def __init__(self, source: SourceFile, stored_rows: list[StoredRow]) -> None:
        self.source = source
        self.question_ids = frozenset(source.rows[0].answers)
        self._stored_rows = stored_rows
        self._indexes: dict[Hashable, RowIndex] = {}

    def match_identical_rows(
        self, stored_rows: list[StoredRow], pairs: RowPairs | None = None
    ) -> RowPairs:
        """Match equal content at the same time, or equal answers if the columns have changed."""
        pairs = dict(pairs or {})
        paired_rows = set(pairs.values())
        for stored_row, row in self._align_rows(stored_rows):
            if stored_row not in pairs and row not in paired_rows:
                pairs[stored_row] = row
        self._match_by_key(pairs, stored_rows, "content", lambda row: row.content)
        other_layout = [
            row
            for row in stored_rows
            # A fingerprint omits the id column, but includes it once it is the respondent column.
            if row.layout != self.source.layout_key or row.respondent_id == row.row_id
        ]
        self._match_by_answers(pairs, other_layout)
        return pairs

    def match_earlier_versions(self, stored_rows: list[StoredRow], pairs: RowPairs) -> RowPairs:
        """Match rows that have the content that a stored row had before it was corrected."""
        pairs, paired_rows = dict(pairs), set(pairs.values())
        for stored_row in stored_rows:
            index = self._get_index("content", lambda row: row.content, bool(stored_row.times))
            for content in stored_row.earlier_contents:
                for row in self._find_candidates(index, content, stored_row.times):
                    if stored_row not in pairs and row not in paired_rows:
                        pairs[stored_row] = row
                        paired_rows.add(row)
        return pairs

    def match_similar_rows(self, stored_rows: list[StoredRow], pairs: RowPairs) -> RowPairs:
        """Match rows that kept their answers, their time of day or a long text. None is proof."""
        pairs = dict(pairs)
        self._match_by_answers(pairs, stored_rows)
        paired_rows = set(pairs.values())
        index = self._get_index("time", lambda _: None, is_timed=True)
        claims = {
            stored_row: set(self._find_candidates(index, None, stored_row.times)) - paired_rows
            for stored_row in stored_rows
            if stored_row not in pairs and has_time_of_day(stored_row.times)
        }
        claim_counts = Counter(row for rows in claims.values() for row in rows)
        for stored_row, rows in claims.items():
            if len(rows) == 1 and claim_counts[row := rows.pop()] == 1:
                pairs[stored_row] = row
        self._match_by_answers(pairs, list(filter(has_long_text, stored_rows)), is_timed=False)
        return pairs

    def list_shifted_times(self, stored_row: StoredRow) -> list[int]:
        """Return the times that `stored_row` can have in this file's time zone."""
        offsets = self._time_zone_offsets if has_time_of_day(stored_row.times) else [0]
        return [time + offset for time in stored_row.times for offset in offsets]

    def has_same_time(self, stored_row: StoredRow, row: ExportRow) -> bool:
        """Return whether the times agree at the precision of both, or one row has none."""
        if not stored_row.times or not row.times:
            return True
        return is_same_time(tuple(self.list_shifted_times(stored_row)), row.times)

    def _align_rows(self, stored_rows: list[StoredRow]) -> Iterator[tuple[StoredRow, ExportRow]]:
        """Pair identical rows in sequence, so that their neighbours tell duplicates apart."""
        old, new, start = [(row.content, row.times) for row in stored_rows], self._row_keys, 0
        while start < min(len(old), len(new)) and old[start] == new[start]:
            start += 1
        yield from zip(stored_rows[:start], self.source.rows, strict=False)
        if 0 < len(old) - start <= MAX_ALIGNED_ROW_COUNT >= len(new) - start:
            for block in SequenceMatcher(None, old[start:], new[start:]).get_matching_blocks():
                for index in range(start, start + block.size):
                    yield stored_rows[block.a + index], self.source.rows[block.b + index]

    def _match_by_answers(
        self, pairs: RowPairs, stored_rows: list[StoredRow], *, is_timed: bool = True
    ) -> None:
        groups = defaultdict(list)
        for stored_row in stored_rows:
            if stored_row not in pairs and (shared := self.question_ids & set(stored_row.answers)):
                groups[shared].append(stored_row)
        for question_ids, group in groups.items():
            get_key = partial(_get_answers_key, question_ids)
            self._match_by_key(pairs, group, question_ids, get_key, is_timed=is_timed)

    def _match_by_key(
        self,
        pairs: RowPairs,
        stored_rows: list[StoredRow],
        index_name: Hashable,
        get_key: KeyFunction,
        *,
        is_timed: bool = True,
    ) -> None:
        paired_rows = set(pairs.values())
        queues: dict[Hashable, deque[ExportRow]] = {}
        for stored_row in stored_rows:
            if stored_row in pairs:
                continue
            key, times = get_key(stored_row), stored_row.times if is_timed else ()
            if (key, times) not in queues:
                index = self._get_index(index_name, get_key, bool(times))
                queues[key, times] = deque(self._find_candidates(index, key, times))
            queue = queues[key, times]
            while queue and queue[0] in paired_rows:
                queue.popleft()
            for row in queue:
                if (
                    row not in paired_rows
                    and not stored_row.has_other_respondent(row)
                    and self.source.is_time_consistent(stored_row, row)
                ):
                    pairs[stored_row] = row
                    paired_rows.add(row)
                    break

    def _find_candidates(
        self, index: RowIndex, key: Hashable, times: Timestamps
    ) -> Iterator[ExportRow]:
        if not times:
            yield from index.get(key, [])
        for offset in self._time_zone_offsets if has_time_of_day(times) else [0]:
            shifted_times = tuple(time + offset for time in times)
            for time in shifted_times:
                rows = index.get((key, time // 60), [])
                yield from (row for row in rows if is_same_time(shifted_times, row.times))

    def _get_index(self, name: Hashable, get_key: KeyFunction, is_timed: bool) -> RowIndex:
        """Return the file's rows by key or, if `is_timed`, by key and minute."""
        if (name, is_timed) not in self._indexes:
            index = self._indexes[name, is_timed] = defaultdict(list)
            for row in self.source.rows:
                key = get_key(row)
                for time in row.times if is_timed else [0]:
                    index[(key, time // 60) if is_timed else key].append(row)
        return self._indexes[name, is_timed]

    @cached_property
    def _row_keys(self) -> list[tuple[int | None, Timestamps]]:
        return [(row.content, row.times) for row in self.source.rows]

    @cached_property
    def _time_zone_offsets(self) -> list[int]:
        """0, and the offsets by which an export in another time zone has moved most rows."""

        def index_unique_rows(rows: Iterable[ExportRow | StoredRow]) -> dict[Hashable, Timestamps]:
            timed_rows = [row for row in rows if has_time_of_day(row.times)]
            keys = [_get_answers_key(self.question_ids & set(r.answers), r) for r in timed_rows]
            counts = Counter(keys)
            pairs = zip(keys, timed_rows, strict=True)
            return {key: row.times for key, row in pairs if counts[key] == 1}

        old, new = index_unique_rows(self._stored_rows), index_unique_rows(self.source.rows)
        time_pairs = [(old[key], new[key]) for key in old.keys() & new.keys()]
        offset_counts = Counter(
            offset for pair in time_pairs for offset in list_zone_offsets(*pair)
        )
        # Daylight saving time can give one file two offsets.
        top_counts = dict(offset_counts.most_common(2))
        exact_count = sum(is_exact_zone_shift(*pair) for pair in time_pairs)
        is_shifted = sum(top_counts.values()) > 0.75 * min(len(old), len(new)) or (
            2 * exact_count > len(time_pairs)
        )
        return [0, *top_counts] if is_shifted and max(top_counts.values()) > 1 else [0]


def has_long_text(stored_row: StoredRow) -> bool:
    return any(len(text) >= MIN_LONG_TEXT_CHARACTERS for text, _ in stored_row.answers.values())


def _get_answers_key(question_ids: Iterable[str], row: ExportRow | StoredRow) -> Hashable:
    return list_answer_cells(row.answers, question_ids)
