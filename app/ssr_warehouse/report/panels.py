"""Report a concept test: the ranking, and the rating method that is closest to human ratings."""

from statistics import fmean

from ssr_warehouse.report.data import MartRows, filter_rows
from ssr_warehouse.report.questions import MartRow, ReportQuestion

SSR, LLM, DIRECT = "SSR", "an LLM", "asking for the number"


def list_panel_raters(question: ReportQuestion) -> MartRows:
    """List the panel's raters, closest to the human ratings first. Concepts have equal weight."""
    key = {"question_id": question.metadata["question_id"]}
    fidelity, raters = filter_rows(question.survey["fidelity"], **key), []
    fidelity = filter_rows(fidelity, segment_name="concept") or fidelity
    for rater in question.survey["raters"]:
        if rows := filter_rows(fidelity, rater_id=rater["rater_id"]):
            attainment = filter_rows(
                question.survey["attainment"], rater_id=rater["rater_id"], **key
            )
            names = "wasserstein_distance", "flat_wasserstein_distance", "ks_similarity"
            raters.append(
                {
                    "rater_id": rater["rater_id"],
                    "method_label": _get_method_label(rater),
                    "estimator": rows[0]["estimator"],
                }
                | {"is_primary": rows[0]["is_primary"]}
                | {name: fmean(row[name] for row in rows) for name in names}
                | {"correlation": attainment[0]["correlation"] if attainment else None}
            )
    return sorted(raters, key=lambda row: row["wasserstein_distance"])


def describe_closest_rater(question: ReportQuestion) -> str:
    if not (best := _select_one_per_method(list_panel_raters(question))):
        return ""
    first, *others = best
    distance = first["wasserstein_distance"]
    text = (
        f"The panel comes closest to people by {first['method_label']}: {distance:.2f} points off"
    )
    if others:
        rest = (f"{row['wasserstein_distance']:.2f} by {row['method_label']}" for row in others)
        text += f", against {' and '.join(rest)}."
    else:
        method = first["method_label"]
        text = f"Rated by {method}, the panel is {distance:.2f} points off people's ratings."
    if distance >= first["flat_wasserstein_distance"]:
        text += " That is no better than a flat guess."
    return text


def describe_ranking(question: ReportQuestion) -> list[str]:
    ranked = question.get_rows("concepts", is_primary=True)
    if len(ranked) < 2:
        return []
    source_label = "People" if question.source == "human" else "The panel"
    order = ", ".join(f"“{row['concept']}” ({row['mean']:.2f})" for row in ranked[:5])
    pairs = question.get_rows("comparisons", segment_name="concept", metric="mean")
    top = {ranked[0]["concept"], ranked[1]["concept"]}
    is_clear = any({row["segment_value"], row["baseline_value"]} == top for row in pairs)
    lead = "is more than chance" if is_clear else "is within chance"
    sentences = [f"{source_label} ranked the concepts {order}. The lead of the first {lead}."]
    panel = question.get_rows("concepts", source="generated", is_primary=True)
    if panel and question.source == "human":
        adverb = "also " * (panel[0]["concept"] == ranked[0]["concept"])
        sentences.append(f"The panel {adverb}put “{panel[0]['concept']}” first.")
    return sentences


def build_concept_series(question: ReportQuestion) -> MartRows:
    """Return the concepts' scores from people, and from one panel rater per rating method."""
    raters = {row["rater_id"]: _get_method_label(row) for row in question.survey["raters"]}
    panel = question.get_rows("concepts", source="generated")
    selected = _select_one_per_method(
        list_panel_raters(question)
        or [row | {"method_label": raters[row["rater_id"]]} for row in panel]
    )
    rows = [
        row | {"series_label": "People"} for row in question.get_rows("concepts", source="human")
    ]
    for rater in selected:
        rater_rows = filter_rows(panel, rater_id=rater["rater_id"])
        rows += [row | {"series_label": f"Panel, by {rater['method_label']}"} for row in rater_rows]
    return [
        row
        | {"estimate": row["mean"], "ci_low": row["mean_ci_low"], "ci_high": row["mean_ci_high"]}
        for row in rows
    ]


def _get_method_label(rater: MartRow) -> str:
    if rater["method"] == "ssr":
        return SSR
    return DIRECT if rater["prompt_variant"] == "direct" else LLM


def _select_one_per_method(rows: MartRows) -> MartRows:
    """Prefer the primary rater, because the best of several would overstate its method."""
    selected: dict[str, MartRow] = {}
    for row in sorted(rows, key=lambda row: not row["is_primary"]):
        selected.setdefault(row["method_label"], row)
    return [row for row in rows if row is selected[row["method_label"]]]
