"""One question of the report: its score, its latest change and the themes behind the change."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ssr_warehouse.report.data import MartRows, filter_rows
from ssr_warehouse.themes.quotes import select_quotes

type MartRow = dict[str, Any]

MAX_QUESTIONS = 40
MAX_WAVES = 24
MAX_ATTRIBUTES = 4
# The share of the scale by which a theme's rating must differ to count as low or high.
MIN_THEME_GAP_SHARE = 0.1
MAX_THEMES = 10
WAVE_ATTRIBUTE = "wave"
# What a survey tool appends to a question's wording: its scale, or the label of its text box.
INSTRUCTIONS_PATTERN = re.compile(
    r"(?<=\?)\s*(\(?\d+ ?[-=\N{EN DASH}].*|other \(please specify\)|\*)$", re.IGNORECASE
)


@dataclass
class ReportQuestion:
    """A question's human responses if it has any, and otherwise its synthetic ones."""

    metadata: MartRow
    survey: MartRow

    @property
    def source(self) -> str:
        return "human" if self.metadata["human_count"] else "generated"

    @cached_property
    def title(self) -> str:
        """The wording without its instructions, unless only those tell it from another."""
        titles = [INSTRUCTIONS_PATTERN.sub("", title["text"]) for title in self.survey["questions"]]
        title = INSTRUCTIONS_PATTERN.sub("", self.metadata["text"])
        return str(title if titles.count(title) == 1 else self.metadata["text"])

    def get_rows(self, name: str, **expected: Any) -> MartRows:
        """Return this question's rows of the query `name` that have the `expected` values."""
        key = {"question_id": self.metadata["question_id"], "source": self.source}
        return filter_rows(self.survey[name], **key | expected)

    @cached_property
    def metric(self) -> str:
        return "nps" if self.get_rows("estimates", metric="nps") else "mean"

    @property
    def scale(self) -> tuple[int, int]:
        ends = self.metadata["scale_min"], self.metadata["scale_max"]
        return (-100, 100) if self.metric == "nps" else ends

    def get_overall_estimate(self, metric: str = "") -> MartRow | None:
        rows = self.get_rows("estimates", segment_name=None, metric=metric or self.metric)
        return next(iter(_filter_estimated(rows)), None)

    @property
    def shares(self) -> MartRows:
        rows = _filter_estimated(self.get_rows("estimates", segment_name=None))
        return [row for row in rows if row["metric"].startswith("share_")]

    def get_segment_estimates(self, name: str) -> MartRows:
        """Return the attribute's estimates, with the limits that suit comparing them."""
        rows = _filter_estimated(self.get_rows("estimates", segment_name=name, metric=self.metric))
        return [
            row | _compute_comparison_limits(row, *self.scale) | {"label": format_wave_label(row)}
            for row in rows
        ]

    @cached_property
    def waves(self) -> MartRows:
        return self.get_segment_estimates(WAVE_ATTRIBUTE)[-MAX_WAVES:]

    @property
    def trend_domain(self) -> tuple[float, float]:
        """The y-axis range: at least 40% of the scale, so that noise is not exaggerated."""
        ends = [row[end] or row["estimate"] for row in self.waves for end in ("ci_low", "ci_high")]
        (low, high), min_value, max_value = self.scale, min(ends), max(ends)
        span = min(max(1.15 * (max_value - min_value), 0.4 * (high - low)), high - low)
        start = min(max((min_value + max_value - span) / 2, low), high - span)
        return start, start + span

    @cached_property
    def wave_changes(self) -> MartRows:
        return self.get_rows("comparisons", segment_name=WAVE_ATTRIBUTE, metric=self.metric)

    @property
    def latest_change(self) -> MartRow | None:
        return self.wave_changes[-1] if self.wave_changes else None

    def get_wave_label(self, wave: str) -> str:
        rows = self.get_rows("estimates", segment_name=WAVE_ATTRIBUTE, segment_value=wave)
        return format_wave_label(rows[0]) if rows else wave

    @cached_property
    def segment_changes(self) -> MartRows:
        """Every segment's change between the latest two waves, most significant first."""
        if not self.latest_change:
            return []
        waves = {
            "wave": self.latest_change["segment_value"],
            "baseline_wave": self.latest_change["baseline_value"],
        }
        return self.get_rows("trends", metric=self.metric, **waves)

    @cached_property
    def differences(self) -> MartRows:
        """The most significant difference of each attribute that has one."""
        rows = self.get_rows("comparisons", metric=self.metric, is_significant=True)
        rows.sort(key=lambda row: row["adjusted_p_value"])
        most_significant: dict[str, MartRow] = {}
        for row in rows:
            if row["segment_name"] not in (WAVE_ATTRIBUTE, "concept"):
                most_significant.setdefault(row["segment_name"], row)
        return [*most_significant.values()][:MAX_ATTRIBUTES]

    @property
    def attributes_without_difference(self) -> list[str]:
        """The titles of the attributes whose segments were compared and do not differ."""
        differing = self.get_rows("comparisons", metric=self.metric, is_significant=True)
        excluded = {None, WAVE_ATTRIBUTE, "concept", *(row["segment_name"] for row in differing)}
        titles = {row["segment_name"]: row["segment_title"] for row in self.get_rows("estimates")}
        return [
            title
            for name, title in titles.items()
            if name not in excluded and self.get_segment_estimates(name)[1:]
        ]

    @cached_property
    def theme_changes(self) -> MartRows:
        rows = self.get_rows("theme_changes")
        latest = max((row["wave_order"] for row in rows), default=None)
        return filter_rows(rows, wave_order=latest)

    @cached_property
    def themes(self) -> MartRows:
        """Each theme with its latest change, and a quote on its own side of the overall mean."""
        changes = {row["theme"]: row for row in self.theme_changes}
        themes, mean = [], self.get_overall_estimate("mean")
        for row in self.get_rows("themes"):
            gap = row["mean"] - mean["estimate"] if mean and row["mean"] is not None else 0
            quotes = self.get_rows("quotes", theme=row["theme"])
            is_distinct = gap and abs(gap) > MIN_THEME_GAP_SHARE * (
                self.metadata["scale_points"] - 1
            )
            directional_quotes = (
                filter_rows(quotes, kind="low" if gap < 0 else "high") if is_distinct else []
            )
            quotes = [
                quote_row["quote"]
                for quote_row in directional_quotes + filter_rows(quotes, kind="typical")
            ]
            extra_columns = {
                "gap": gap,
                "is_low": is_distinct and gap < 0,
                "change": changes.get(row["theme"]),
            }
            themes.append(row | extra_columns | {"quote": next(iter(quotes), None)})
        return themes

    @property
    def displayed_themes(self) -> MartRows:
        """The most frequent themes, plus emerging ones and those that lower the score most."""
        themes = [row for row in self.themes if row["share"] is not None]
        most_negative = sorted(
            filter_rows(themes, is_low=True), key=lambda row: row["gap"] * row["share"]
        )[:3]
        rest = themes[MAX_THEMES:]
        return themes[:MAX_THEMES] + [
            row for row in rest if row["is_emerging"] or row in most_negative
        ]

    @cached_property
    def example_quotes(self) -> dict[str, list[str]]:
        """A few responses under each heading, for a question with too few to have themes."""
        kinds = {"Among the lowest ratings": "low", "Among the highest": "high"}
        quotes_by_heading: dict[str, list[str]] = {}
        for row in self.get_rows("example_texts"):
            for heading, kind in (kinds if row["low"] else {"Some answers": "some_texts"}).items():
                used_quotes = [quote for item in quotes_by_heading.values() for quote in item]
                quotes = select_quotes(row[kind], [], 2 if row["low"] else 5)
                quotes_by_heading[heading] = [
                    item.text for item in quotes if item.text not in used_quotes
                ]
        return {heading: quotes for heading, quotes in quotes_by_heading.items() if quotes}

    @property
    def topic_themes(self) -> MartRows:
        return [row for row in self.themes if not row["is_general"] and row["share"] is not None]


def list_report_questions(survey: MartRow) -> list[ReportQuestion]:
    """List the questions to report, without those whose texts were written to target levels."""
    questions = [
        row for row in survey["questions"] if row["human_count"] or not row["targeted_count"]
    ]
    return [ReportQuestion(row, survey) for row in questions]


def format_wave_label(row: MartRow) -> str:
    is_month = row["starts_on"] and re.fullmatch(r"\d{4}-\d\d", row["segment_value"])
    return f"{row['starts_on']:%b %Y}" if is_month else str(row["segment_value"])


def _filter_estimated(rows: MartRows) -> MartRows:
    return [row for row in rows if row["estimate"] is not None]


def _compute_comparison_limits(row: MartRow, low: int, high: int) -> MartRow:
    if row["estimator"] != "text_only" or row["sampling_margin"] is None:
        return {}
    value, margin = row["estimate"], row["sampling_margin"]
    return {"ci_low": max(value - margin, low), "ci_high": min(value + margin, high)}
