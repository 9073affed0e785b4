"""Map the replication repository's result files to the tables of an input batch."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ssr_ingest.formats.csv_output import write_csv
from ssr_ingest.replication.sources import ReplicationRepository

type CsvRecord = dict[str, Any]

CASES_PATH = "scripts/calibration/ground-truth-v2.ts"
PILOT_CASES_PATH = "scripts/calibration/normalization-experiment.ts"
ANCHORS_PATH = "src/scale-anchors.ts"
GENERATED_RESULTS = "circularity-results-1770677355621"
CROSS_MODEL_RESULTS = "crossmodel-circularity-1771023726310"
PROVIDER_RESULTS = "multi-model-embeddings-1771017881168"
# The files do not record which anchor set each pilot used. These two runs reproduce Table 6.
PILOT_RESULTS = {
    "formal": "normalization-experiment-1770566843673",
    "naturalistic": "normalization-experiment-1770567361513",
}
ABLATION_RESULTS = {
    "ablation_17": "ablation-experiment-1770568104939",
    "ablation_69": "ablation-v2-1770669394273",
}
# Runs on an earlier set of 62 cases are in none of the paper's tables, and are left out.
LLM_RUNS = [
    ("baseline", "llm-baseline-as-deployed-1770664284035"),
    ("baseline", "llm-baseline-domain-aware-1770664422388"),
    ("baseline_repeat", "llm-baseline-as-deployed-1770664603285"),
    ("multi_model", "multi-model-baseline-1771018318739"),
    ("question_control", "no-question-baseline-1771023722235"),
]
VOYAGE_MODEL = "voyage-3.5-lite"
EMBEDDING_MODELS = {"voyage": VOYAGE_MODEL, "openai": "text-embedding-3-small"}


def write_paper_batch(repository_directory: Path, output_directory: Path) -> None:
    """Write the batch's CSV files to `output_directory`.

    All input is read first, so an invalid repository leaves no partial output.
    """
    repository = ReplicationRepository(repository_directory)
    questions, cases = _read_questions_and_cases(repository)
    pilot_ids = _read_pilot_case_ids(repository, cases)
    human_responses = [
        case | {"in_pilot": _format_boolean(case["case_id"] in pilot_ids.values())}
        for case in cases
    ]
    tables = {
        "questions": questions,
        "responses": [*human_responses, *_read_generated_responses(repository, cases)],
        "anchors": [*_read_anchors(repository)],
        "llm_ratings": [*_read_llm_ratings(repository)],
        "similarities": [*_read_similarities(repository, pilot_ids)],
    }
    for name, rows in tables.items():
        write_csv(output_directory / f"{name}.csv", rows)


def _read_questions_and_cases(
    repository: ReplicationRepository,
) -> tuple[list[CsvRecord], list[CsvRecord]]:
    """Return the rows of questions.csv, and the human-written rows of responses.csv."""
    with repository.open_constants(CASES_PATH) as constants:
        families = {name: family for family, name in constants["QUESTIONS_BY_DOMAIN"].items()}
        questions_by_constant = {name: constants[name] for name in families}
        questions = [
            {
                "question_id": question["id"],
                "text": question["text"],
                "family": families[name],
                "scale_min": question["scaleMin"],
                "scale_max": question["scaleMax"],
                "low_label": question["scaleAnchors"]["low"],
                "high_label": question["scaleAnchors"]["high"],
            }
            for name, question in questions_by_constant.items()
        ]
        return questions, [
            {
                "response_id": case["label"],
                "question_id": questions_by_constant[case["question"]]["id"],
                "text": case["text"],
                "reference_rating": case["expected"],
                "source": "human",
                "difficulty": case["difficulty"],
                "case_id": case["label"],
            }
            for case in constants["TEST_CASES"]
        ]


def _read_pilot_case_ids(
    repository: ReplicationRepository, cases: list[CsvRecord]
) -> dict[str, str]:
    """Return the case_id for each pilot label. Cases are matched by text, as two were renamed."""
    case_ids_by_text = {case["text"]: case["case_id"] for case in cases}
    with repository.open_constants(PILOT_CASES_PATH) as constants:
        return {case["label"]: case_ids_by_text[case["text"]] for case in constants["TEST_CASES"]}


def _read_generated_responses(
    repository: ReplicationRepository, cases: list[CsvRecord]
) -> Iterator[CsvRecord]:
    question_ids_by_case = {case["case_id"]: case["question_id"] for case in cases}
    with repository.open_results(GENERATED_RESULTS) as document:
        for case in document["cases"]:
            yield {
                "response_id": _build_generated_response_id(case),
                "question_id": question_ids_by_case[case["testCaseLabel"]],
                "text": case["generatedText"],
                "reference_rating": case["targetRating"],
                "source": "generated",
                "difficulty": case["difficulty"],
                "case_id": case["testCaseLabel"],
                "persona": case["personaName"],
                "generator_model": document["metadata"]["config"]["generationModel"],
                "in_pilot": _format_boolean(False),
            }


def _read_anchors(repository: ReplicationRepository) -> Iterator[CsvRecord]:
    with repository.open_constants(ANCHORS_PATH) as constants:
        for family, anchor_sets in constants["TEMPLATES"].items():
            for texts in anchor_sets.values():
                set_columns = {
                    "anchor_set": "naturalistic",
                    "family": family,
                    "scale_points": len(texts),
                }
                for point, text in enumerate(texts, 1):
                    yield set_columns | {"point": point, "text": text}


def _read_llm_ratings(repository: ReplicationRepository) -> Iterator[CsvRecord]:
    for run, file_stem in LLM_RUNS:
        with repository.open_results(file_stem) as document:
            for config in document.get("configs", [document]):
                rater = _build_rater_columns(
                    config.get("modelId") or config["model"],
                    # Both conditions of the question_control run use the domain-aware prompt.
                    "domain-aware" if "condition" in config else config["variant"],
                    run,
                    with_question=config.get("condition") != "no-question",
                )
                for result in config["results"]:
                    yield _build_rating_row(
                        result["label"], rater, result["predicted"], result["confidence"]
                    )
    with repository.open_results(GENERATED_RESULTS) as document:
        rater = _build_rater_columns(
            document["metadata"]["config"]["ratingModel"], "as-deployed", "generated_345"
        )
        response_ids = {}
        for case in document["cases"]:
            response_ids[case["testCaseLabel"], case["personaId"]] = _build_generated_response_id(
                case
            )
            yield _build_rating_row(
                _build_generated_response_id(case), rater, case["llmRating"], case["llmConfidence"]
            )
    with repository.open_results(CROSS_MODEL_RESULTS) as document:
        rater = _build_rater_columns(
            document["config"]["ratingModel"], "as-deployed", "generated_345"
        )
        for case, result in zip(document["perCase"], document["gptRatings"], strict=True):
            response_id = response_ids[case["testCaseLabel"], case["personaId"]]
            yield _build_rating_row(response_id, rater, result["rating"], result["confidence"])


def _read_similarities(
    repository: ReplicationRepository, pilot_ids: dict[str, str]
) -> Iterator[CsvRecord]:
    for anchor_set, file_stem in PILOT_RESULTS.items():
        with repository.open_results(file_stem) as document:
            response_similarities = [
                (pilot_ids[label], similarities)
                for label, similarities in document["rawSimilarities"].items()
            ]
            run = f"pilot_{anchor_set}"
            yield from _build_similarity_rows(
                response_similarities, run, "symmetric", anchor_set=anchor_set
            )
    for run, file_stem in ABLATION_RESULTS.items():
        with repository.open_results(file_stem) as document:
            for condition in document["conditions"]:
                details = condition["details"]
                response_similarities = [
                    (pilot_ids.get(case["label"], case["label"]), case["sims"]) for case in details
                ]
                mode = "asymmetric" if condition["asymmetric"] else "symmetric"
                yield from _build_similarity_rows(
                    response_similarities, run, mode, with_question=condition["contextualized"]
                )
    with repository.open_results(PROVIDER_RESULTS) as document:
        # A provider's similarities are repeated under each temperature.
        results_by_provider = {result["provider"]: result for result in document["results"]}
        for provider, result in results_by_provider.items():
            response_similarities = [
                (case["label"], case["rawSims"]) for case in result["predictions"]
            ]
            model = EMBEDDING_MODELS[provider.partition("-")[0]]
            yield from _build_similarity_rows(
                response_similarities, "providers_69", result["mode"], model=model
            )
    with repository.open_results(GENERATED_RESULTS) as document:
        response_similarities = [
            (_build_generated_response_id(case), case["ssrRawSimilarities"])
            for case in document["cases"]
        ]
        yield from _build_similarity_rows(response_similarities, "generated_345", "asymmetric")


def _build_similarity_rows(
    response_similarities: Iterable[tuple[str, list[float]]],
    run: str,
    mode: str,
    *,
    model: str = VOYAGE_MODEL,
    anchor_set: str = "naturalistic",
    with_question: bool = False,
) -> Iterator[CsvRecord]:
    """Yield one similarities.csv row per response and scale point."""
    rater = {
        "embedding_model": model,
        "mode": mode,
        "contextualized": _format_boolean(with_question),
        "anchor_set": anchor_set,
        "run": run,
    }
    for response_id, similarities in response_similarities:
        for point, similarity in enumerate(similarities, 1):
            yield {"response_id": response_id} | rater | {"point": point, "similarity": similarity}


def _build_rater_columns(
    model: str, variant: str, run: str, *, with_question: bool = True
) -> CsvRecord:
    return {
        "model": model,
        "prompt_variant": variant.replace("-", "_"),
        "with_question": _format_boolean(with_question),
        "run": run,
    }


def _build_rating_row(
    response_id: str, rater: CsvRecord, rating: int | None, confidence: float | None
) -> CsvRecord:
    return {"response_id": response_id} | rater | {"rating": rating, "confidence": confidence}


def _build_generated_response_id(case: CsvRecord) -> str:
    return f"{case['testCaseLabel']}-{case['personaName'].lower()}"


def _format_boolean(value: bool) -> str:
    return "true" if value else "false"
