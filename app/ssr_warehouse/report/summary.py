"""Write the sentences that open the report: the score, its change, the segments and the causes."""

from collections.abc import Iterator
from dataclasses import dataclass

from ssr_warehouse.report import panels
from ssr_warehouse.report.data import filter_rows
from ssr_warehouse.report.questions import WAVE_ATTRIBUTE, MartRow, ReportQuestion

MAX_SUMMARY_QUESTIONS = 3
SOURCE_LABELS = {"human": "People", "generated": "Synthetic respondents"}


@dataclass(frozen=True)
class SummaryLine:
    text: str
    quote: str | None = None


def select_summary_questions(questions: list[ReportQuestion]) -> list[ReportQuestion]:
    """Select the questions whose score changed, and then those with the most responses."""

    def get_sort_key(question: ReportQuestion) -> tuple[bool, int]:
        has_changed = question.latest_change and question.latest_change["is_significant"]
        return not has_changed, -sum(
            row["response_count"] for row in question.themes[:1] or question.shares[:1]
        )

    return [
        question
        for question in sorted(questions, key=get_sort_key)
        if any(summarize_question(question))
    ][:MAX_SUMMARY_QUESTIONS]


def summarize_question(question: ReportQuestion) -> Iterator[SummaryLine]:
    change = question.latest_change
    if ranking := panels.describe_ranking(question):
        yield from map(SummaryLine, ranking)
    elif overall := question.get_overall_estimate():
        yield SummaryLine(f"{_describe_score(question, overall)} {_describe_change(question)}")
    if segment_sentence := _describe_segments(question):
        yield SummaryLine(segment_sentence)
    if closest := panels.describe_closest_rater(question):
        yield SummaryLine(closest)
    reported_themes: list[str] = []
    if change and change["is_significant"]:
        yield from _describe_causes(question, reported_themes)
    elif not ranking:
        yield from _describe_topics(question, reported_themes)
    for row in filter_rows(question.topic_themes, is_emerging=True)[:2]:
        if row["theme"] not in reported_themes:
            wave = question.get_wave_label(row["emerged_in_wave"])
            yield SummaryLine(f"“{row['theme']}” is a new subject since {wave}.", row["quote"])


def format_score(question: ReportQuestion, value: float) -> str:
    digits = 0 if question.metric == "nps" else 2
    return f"{round(value, digits) + 0:.{digits}f}".replace("-", "\N{MINUS SIGN}")


def format_interval(question: ReportQuestion, row: MartRow) -> str:
    ends = [
        format_score(question, row[end]) for end in ("ci_low", "ci_high") if row[end] is not None
    ]
    return " to ".join(ends)


def _describe_score(question: ReportQuestion, overall: MartRow) -> str:
    row, wave_clause = overall, ""
    if question.latest_change:
        wave = question.latest_change["segment_value"]
        row = question.get_rows(
            "estimates", segment_name=WAVE_ATTRIBUTE, segment_value=wave, metric=question.metric
        )[0]
        wave_clause = f" in {question.get_wave_label(wave)}"
    value, (low, high) = format_score(question, row["estimate"]), question.scale
    score = f"a net promoter score of {value}"
    if question.metric == "mean":
        score = f"{value} on a scale of {low} to {high}"
        if question.metadata["is_reversed"]:
            score += f", where {low} is the most,"
    interval = format_interval(question, row)
    return f"{SOURCE_LABELS[question.source]} gave {score}{wave_clause}".rstrip(",") + (
        f" (95% interval {interval})." if interval else "."
    )


def _describe_change(question: ReportQuestion) -> str:
    waves = question.get_rows("estimates", segment_name=WAVE_ATTRIBUTE, metric=question.metric)
    if not (change := question.latest_change):
        if len(waves) > 1:
            return "The waves have too few answers to say whether it moved."
        return "There is no earlier wave to compare it with."
    baseline_label, difference = (
        question.get_wave_label(change["baseline_value"]),
        change["difference"],
    )
    size = format_score(question, abs(difference))
    if change["is_significant"]:
        direction = _format_direction(difference)
        text = f"It {direction} by {size} since {baseline_label}, which is more than chance."
    else:
        text = f"It did not move: the difference of {size} from {baseline_label} is within chance."
        for row in filter_rows(question.wave_changes, is_significant=True)[-1:]:
            wave_label = question.get_wave_label(row["segment_value"])
            text += f" It last {_format_direction(row['difference'])} in {wave_label}."
    if waves[-1]["segment_value"] != change["segment_value"]:
        wave_label = question.get_wave_label(waves[-1]["segment_value"])
        text += f" Too few have answered in {wave_label} to say more."
    return text


def _describe_segments(question: ReportQuestion) -> str:
    if changed := filter_rows(question.segment_changes, is_significant=True):
        attribute_changes = filter_rows(
            question.segment_changes, segment_name=changed[0]["segment_name"]
        )
        significant_changes = filter_rows(attribute_changes, is_significant=True)
        parts = [
            f"{_format_direction(row['change'])} by {format_score(question, abs(row['change']))} "
            f"for “{row['segment_value']}”"
            for row in significant_changes[:3]
        ]
        suffix = ", and did not clearly move for the others" * (
            len(attribute_changes) > len(significant_changes) <= 3
        )
        return f"By {_format_attribute(significant_changes[0])}, it {' and '.join(parts)}{suffix}."
    if (
        question.segment_changes
        and question.latest_change
        and question.latest_change["is_significant"]
    ):
        return "The change is not clear in any one group."
    for row in question.differences[:1]:
        pair = row["segment_value"], row["baseline_value"]
        high, low = pair if row["difference"] > 0 else pair[::-1]
        size = format_score(question, abs(row["difference"]))
        return f"By {_format_attribute(row)}, “{high}” scores {size} above “{low}”."
    return (
        "No group differs clearly from another." if question.attributes_without_difference else ""
    )


def _format_direction(change: float) -> str:
    return "rose" if change > 0 else "fell"


def _format_attribute(row: MartRow) -> str:
    title = row["segment_title"]
    return f"the answer to “{title}”" if len(title.split()) > 4 else f"“{title}”"


def _describe_causes(question: ReportQuestion, reported_themes: list[str]) -> Iterator[SummaryLine]:
    topics = {row["theme"]: row for row in question.topic_themes}
    causes = [
        row
        for row in filter_rows(question.theme_changes, is_significant=True)
        if row["theme"] in topics and row["score_contribution"] * row["score_change"] > 0
    ]
    for row in causes[:2]:
        reported_themes.append(row["theme"])
        emerging_clause = ", a new subject" * topics[row["theme"]]["is_emerging"]
        direction = "up" if row["score_contribution"] > 0 else "down"
        detail = f"It went from {row['baseline_share']:.0%} to {row['share']:.0%} of answers."
        if not row["is_share_significant"] and None not in (row["baseline_mean"], row["mean"]):
            detail = f"Its own score went from {row['baseline_mean']:.1f} to {row['mean']:.1f}."
        yield SummaryLine(
            f"{'The main' if row is causes[0] else 'Another'} reason is “{row['theme']}”"
            f"{emerging_clause}, which pulled the mean rating {direction} by "
            f"{abs(row['score_contribution']):.2f}. {detail}",
            row["quote"],
        )
    if not causes:
        if topics:
            yield SummaryLine("No single subject clearly accounts for the change.")
        yield from _describe_topics(question, reported_themes)


def _describe_topics(question: ReportQuestion, reported_themes: list[str]) -> Iterator[SummaryLine]:
    if not (topics := question.topic_themes):
        return
    top = ", ".join(f"“{row['theme']}” ({row['share']:.0%})" for row in topics[:3])
    lows = sorted(filter_rows(topics, is_low=True), key=lambda row: row["gap"] * row["share"])
    yield SummaryLine(f"The commonest subjects are {top}.", None if lows else topics[0]["quote"])
    for lowest in lows[:1]:
        yield SummaryLine(
            f"“{lowest['theme']}” holds the score down most: its {lowest['share']:.0%} of answers "
            f"have a mean rating of {lowest['mean']:.1f}.",
            lowest["quote"],
        )
    for row in filter_rows(question.theme_changes, is_share_significant=True)[:2]:
        reported_themes.append(row["theme"])
        yield SummaryLine(
            f"“{row['theme']}” went from {row['baseline_share']:.0%} to {row['share']:.0%} of "
            f"answers in {question.get_wave_label(row['wave'])}.",
            row["quote"],
        )
