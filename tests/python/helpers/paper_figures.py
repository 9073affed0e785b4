"""Map each figure in the paper's expected.csv to its value in the published marts."""

import csv
import json
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from helpers.support import REPOSITORY_ROOT, SHARED_DIR, query_marts

CLAUDE, GPT = "recorded:claude-haiku-4-5-20251001", "recorded:gpt-4o"
VOYAGE = "recorded:voyage-3.5-lite"
FORMAL = f"{VOYAGE}/symmetric/formal/pilot_formal"
NATURALISTIC = f"{VOYAGE}/symmetric/naturalistic/pilot_naturalistic"
SSR_69, SSR_345 = (
    f"{VOYAGE}/asymmetric/naturalistic/{run}" for run in ("ablation_69", "generated_345")
)
CLAUDE_345, GPT_345 = (f"{model}/as_deployed/generated_345" for model in (CLAUDE, GPT))
OPENAI = "recorded:text-embedding-3-small/symmetric/naturalistic/providers_69"

REASON_RANDOM_STREAM = "the authors' random stream"
REASON_UNPUBLISHED_VECTORS = "needs vectors that the authors did not publish"
REASON_DUPLICATE_TEST = "Holm's correction over five tests, of which two are the same test"
REASON_REFERENCE_LEAKAGE = "a tie between modes is broken by looking at the reference"
REASON_MIXED_TEMPERATURES = "compares confidence at two different temperatures"


class UnmatchedReason(str):
    """The reason why a figure is not reproduced."""


def assert_documented_figures_match(state_directory):
    """Assert that each figure equals its recomputed value, or is counted in docs/paper.md."""
    figures, matched_count, reasons = PaperFigures(state_directory), 0, Counter()
    with (SHARED_DIR / "paper" / "expected.csv").open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows):
            key = row["paper_table"], row["row"], row["metric"]
            if isinstance(figure := figures.compute_figure(*key), UnmatchedReason):
                reasons[figure] += 1
            else:
                assert figure == pytest.approx(float(row["recomputed_value"]), rel=1e-6), key
                matched_count += 1
    page = (REPOSITORY_ROOT / "docs" / "paper.md").read_text()
    documented_counts = re.search(r"match (\d+) of its (\d+)\s+figures", page).groups()
    assert (matched_count, matched_count + reasons.total()) == tuple(map(int, documented_counts))
    documented_reason_counts = map(int, re.findall(r"^\| [^|]+ \| (\d+) \| ", page, re.MULTILINE))
    assert [
        reasons[reason]
        for reason in (
            REASON_RANDOM_STREAM,
            REASON_DUPLICATE_TEST,
            REASON_REFERENCE_LEAKAGE,
            REASON_MIXED_TEMPERATURES,
            REASON_UNPUBLISHED_VECTORS,
        )
    ] == [*documented_reason_counts]


def add_paper_metrics(row):
    """Return `row` with its metrics added under the names and units of expected.csv."""
    return row | {
        "n": row["scored_count"],
        "exact_pct": 100 * row["exact_share"],
        "within_one_pct": 100 * row["within_one_share"],
        "mean_error": row["bias"],
        "tau": row.get("temperature"),
        "best_tau": row.get("best_temperature"),
        "train_exact_pct": 100 * row.get("train_exact_share", 0),
        "error_sd": row.get("error_variance", 0) ** 0.5,
    }


class PaperFigures:
    """Reads the paper's figures from the marts.

    Each `compute_table_*` method takes a value of expected.csv's `row` column, and returns that
    row's figures by metric.
    """

    def __init__(self, state_directory):
        self.fetch_mart = cache(
            lambda name: [
                json.loads(row)
                for (row,) in query_marts(
                    state_directory, f"select to_json(m) from {name} m where survey_id = 'paper'"
                )
            ]
        )

    def find_rows(self, mart, rater, **filters):
        conditions = (filters | {"rater_id": rater}).items()
        return [row for row in self.fetch_mart(f"fct_{mart}") if conditions <= row.items()]

    def find_row(self, mart, rater, **filters):
        (row,) = self.find_rows(mart, rater, **filters)
        return add_paper_metrics(row) if "exact_share" in row else row

    def find_grid_row(self, rater, tau, normalization="min_max", name=None, value=None):
        filters = {"normalization": normalization, "slice_name": name, "slice_value": value}
        return self.find_row("mapping_grid", rater, temperature=tau, **filters)

    def get_similarity_spread(self, rater):
        return self.find_row("anchor_set_comparison", rater)["similarity_spread"]

    def find_hypothesis_test(self, hypothesis):
        return self.find_row(
            "hypothesis_tests", CLAUDE_345, baseline_rater_id=SSR_345, hypothesis=hypothesis
        )

    def compute_figure(self, table, row, metric):
        return getattr(self, "compute_table_" + re.sub(r"\W", "_", table))(row)[metric]

    def compute_table_4(self, row):
        name, tau = row.split(" tau=")
        return self.find_grid_row(
            FORMAL, float(tau), {"minmax": "min_max", "zscore": "z_score"}.get(name, name)
        )

    def compute_table_6(self, row):
        formal = self.find_grid_row(FORMAL, 0.005, "none") | {
            "similarity_spread": self.get_similarity_spread(FORMAL)
        }
        naturalistic = self.find_grid_row(NATURALISTIC, 0.2) | {
            "similarity_spread": self.get_similarity_spread(NATURALISTIC)
        }
        improvement = {
            "exact_pp": naturalistic["exact_pct"] - formal["exact_pct"],
            "within_one_pp": naturalistic["within_one_pct"] - formal["within_one_pct"],
            "mae": naturalistic["mae"] - formal["mae"],
            "spread_pct": 100
            * (self.get_similarity_spread(NATURALISTIC) / self.get_similarity_spread(FORMAL) - 1),
        }
        return {"formal": formal, "naturalistic": naturalistic, "improvement": improvement}[row]

    def compute_table_7(self, row, run="ablation_17"):
        mode = "asymmetric" if "H3" in row else "symmetric"
        context = "/with_question" if "H2" in row else ""
        return self.find_grid_row(f"{VOYAGE}/{mode}{context}/naturalistic/{run}", 0.2)

    def compute_table_12(self, row):
        return self.compute_table_7(row, "ablation_69")

    def compute_table_8(self, row):
        return self.find_grid_row(SSR_69, float(row.removeprefix("tau=")))

    def compute_table_9(self, row):
        return self.find_grid_row(SSR_69, 0.2, name="family", value=row)

    def compute_table_4_6_2_text(self, row):
        return self.find_grid_row(SSR_69, 0.2, name="difficulty", value=row)

    def compute_table_10(self, row):
        if row != "aggregate":
            return self.find_row("domain_validation", SSR_69, family=row)
        folds = self.find_rows("domain_validation", SSR_69)
        fold_sizes = [fold["scored_count"] for fold in folds]
        mean_columns = ("exact_share", "within_one_share", "mae", "bias")
        count_columns = ("scored_count", "exact_count", "within_one_count")
        return add_paper_metrics(
            {
                name: np.average([fold[name] for fold in folds], weights=fold_sizes)
                for name in mean_columns
            }
            | {name: sum(fold[name] for fold in folds) for name in count_columns}
        )

    def compute_table_4_6_3_text(self, _):
        temperatures = [fold["temperature"] for fold in self.find_rows("domain_validation", SSR_69)]
        return {
            "mean": np.mean(temperatures),
            "sd": np.std(temperatures),
            "folds_at_0.15": temperatures.count(0.15),
        }

    def compute_table_11(self, _):
        return dict.fromkeys(
            ["mean", "sd", "ci_low", "ci_high"], UnmatchedReason(REASON_RANDOM_STREAM)
        )

    def compute_table_13(self, row, run="baseline"):
        if row.startswith("SSR"):
            return self.find_grid_row(SSR_69, 0.2)
        variant = "as_deployed" if "as-deployed" in row else "domain_aware"
        model = GPT if "GPT" in row else CLAUDE
        context = "/no_question" if "no question" in row else ""
        return self.find_row("prompt_controls", f"{model}/{variant}{context}/{run}")

    def compute_table_14(self, row):
        return self.compute_table_13(row, "question_control")

    def compute_table_16(self, row):
        return self.compute_table_13(row, "multi_model")

    def compute_table_15(self, row):
        voyage = f"{VOYAGE}/{row.split()[-1]}/naturalistic/providers_69"
        return self.find_row("embedder_comparison", OPENAI if "OpenAI" in row else voyage)

    def compute_table_4_8_2_text(self, _):
        claude, gpt = (f"{model}/as_deployed/multi_model" for model in (CLAUDE, GPT))
        pair = self.find_row("compression", claude, baseline_rater_id=gpt)
        exclusive_counts = pair["only_rater_exact_count"], pair["only_baseline_exact_count"]
        return {
            "same_prediction": self.find_row("rater_agreement", claude, baseline_rater_id=gpt)[
                "agreement_count"
            ],
            "only_claude_correct": exclusive_counts[0],
            "only_gpt4o_correct": exclusive_counts[1],
            "both_wrong": pair["paired_count"] - pair["both_exact_count"] - sum(exclusive_counts),
        }

    def compute_table_4_8_1_text(self, _):
        return self.find_grid_row(OPENAI, 0.05)

    def compute_table_4_4_3_text(self, _):
        return {
            "exact_pp": self.compute_table_7("H2")["exact_pct"]
            - self.compute_table_7("")["exact_pct"]
        }

    def compute_table_3_3_2_text(self, row):
        asymmetric = f"{VOYAGE}/asymmetric/naturalistic/ablation_17"
        symmetric = f"{VOYAGE}/symmetric/naturalistic/ablation_17"
        return {
            "similarity_spread": self.get_similarity_spread(
                asymmetric if row == "asymmetric" else symmetric
            )
        }

    def compute_table_4_3_2_text(self, _):
        return {"inter_anchor_similarity": UnmatchedReason(REASON_UNPUBLISHED_VECTORS)}

    def compute_table_18(self, row):
        llm = [
            self.find_row("source_comparison", rater_id)
            for rater_id in (f"{CLAUDE}/as_deployed/baseline", CLAUDE_345)
        ]
        ssr = [self.find_grid_row(SSR_69, 0.2), self.find_row("source_comparison", SSR_345)]
        if row == "llm minus ssr":
            gaps = [
                llm_row["exact_pct"] - ssr_row["exact_pct"]
                for llm_row, ssr_row in zip(llm, ssr, strict=True)
            ]
            return {"human_pp": gaps[0], "generated_pp": gaps[1]}
        human, generated = (cell["exact_pct"] for cell in (llm if row == "llm" else ssr))
        return {
            "human_exact_pct": human,
            "generated_exact_pct": generated,
            "delta_pp": generated - human,
        }

    def compute_table_19(self, row):
        if row.startswith("3"):
            return dict.fromkeys(
                ["chi_square", "p_holm", "odds_ratio"], UnmatchedReason(REASON_REFERENCE_LEAKAGE)
            )
        test = self.find_hypothesis_test(
            {"2": "llm_accuracy_by_source", "5": "error_variance"}.get(row[0], "rating_divergence")
        )
        statistics = dict.fromkeys(["wilcoxon_w", "chi_square", "levene_f"], test["statistic"])
        # The paper gives its effects without a sign.
        return statistics | {
            test["effect_name"]: abs(test["effect_size"]),
            "p_holm": UnmatchedReason(REASON_DUPLICATE_TEST),
        }

    def compute_table_20(self, row):
        llm, ssr = (
            self.find_row("domain_accuracy", rater_id, family=row)
            for rater_id in (CLAUDE_345, SSR_345)
        )
        return {
            "llm_exact_pct": llm["exact_pct"],
            "ssr_exact_pct": ssr["exact_pct"],
            "mean_divergence": llm["bias"] - ssr["bias"],
            "n": llm["n"],
        }

    def compute_table_21(self, row):
        rater = {"within_model": CLAUDE_345, "cross_model": GPT_345, "ssr": SSR_345}[row]
        return self.find_row(
            "condition_comparison", rater, rating_condition=row.replace("ssr", "independent")
        )

    def compute_table_4_9_text(self, row):
        if row.endswith(" error"):
            accuracy = self.compute_table_21(
                {"llm": "within_model", "gpt-4o": "cross_model", "ssr": "ssr"}[row.split()[0]]
            )
            return {
                "mean": accuracy["bias"],
                "sd": accuracy["error_sd"],
                "variance": accuracy["error_variance"],
            }
        if row in ("Ryan", "Maria"):
            llm, ssr = (
                self.find_row("persona_accuracy", rater_id, persona=row)
                for rater_id in (CLAUDE_345, SSR_345)
            )
            return {"abs_mean_divergence": abs(llm["bias"] - ssr["bias"])}
        against_ssr = self.find_row("rater_agreement", CLAUDE_345, baseline_rater_id=SSR_345)
        against_gpt = self.find_row("rater_agreement", CLAUDE_345, baseline_rater_id=GPT_345)
        modal, persona = (
            self.find_hypothesis_test("llm_accuracy_by_source")["detail"],
            self.find_hypothesis_test("divergence_by_persona"),
        )
        variance_ratios = {
            row["baseline_rater_id"]: row["variance_ratio"]
            for row in self.find_rows("compression", CLAUDE_345)
        }
        return {
            "difference in differences": {
                "pp": self.compute_table_18("llm")["delta_pp"]
                - self.compute_table_18("ssr")["delta_pp"]
            },
            "divergence": {"mean": against_ssr["divergence"], "sd": against_ssr["divergence_sd"]},
            "ssr over llm": {"variance_ratio": 1 / variance_ratios[SSR_345]},
            "within over cross": {"variance_ratio": variance_ratios[GPT_345]},
            "modal llm": {
                "exact_pct": 100 * modal["generated_exact_share"],
                "drop_pp": 100 * (modal["human_exact_share"] - modal["generated_exact_share"]),
            },
            "modal ssr": {"exact_pct": UnmatchedReason(REASON_REFERENCE_LEAKAGE)},
            "llm mcnemar": {
                "b": modal["only_generated_exact_count"],
                "c": modal["only_human_exact_count"],
            },
            "persona": {"kruskal_h": persona["statistic"], "kruskal_p": persona["p_value"]},
            "reference 2": {
                "llm_mean_error": self.find_row("level_accuracy", CLAUDE_345, reference_rating=2)[
                    "bias"
                ]
            },
            "confidence": dict.fromkeys(
                ["generated_mean", "human_mean", "mann_whitney_u", "mann_whitney_p"],
                UnmatchedReason(REASON_MIXED_TEMPERATURES),
            ),
            "claude vs gpt-4o": {
                "same_prediction": against_gpt["agreement_count"],
                "same_prediction_pct": 100 * against_gpt["agreement_share"],
            },
        }[row]
