"""Fit a theme classifier for each question, and apply it to the pending answers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssr_ingest.storage.vectors import join_vectors
from ssr_ingest.theme_discovery.sample import (
    BackgroundVectors,
    EmbeddedCorpus,
    FloatArray,
    arrow_to_matrix,
)
from ssr_ingest.theme_discovery.terms import BoolArray
from ssr_warehouse.statistics.frames import RelationRow
from ssr_warehouse.themes.classifier import ThemeClassifier, ThemeRule

SCHEMA = pa.schema(
    {
        **dict.fromkeys(["assignment_key", "classifier_key", "response_key"], pa.int64()),
        "first_batch_id": pa.int32(),
        "themes": pa.list_(pa.string()),
        "strengths": pa.list_(pa.float32()),
        "predicted_themes": pa.list_(pa.string()),
    }
)
QUESTIONS_PER_CHUNK, RESPONSES_PER_CHUNK = 20, 10_000
MAX_LABEL_COUNT = 2000
VECTOR_KEY_SQL = "space_id, role, text_key"
# Fewer distinct answers cannot estimate the null distribution, so background texts are added.
MIN_DISTINCT_TEXT_COUNT = 100


@dataclass
class FittedClassifier:
    classifier: ThemeClassifier
    # False for a theme discovered after the codebook was loaded, which no label could name.
    is_label_option: BoolArray
    # Text key -> the leave-one-out prediction for a labelled answer.
    held_out_predictions: dict[int, tuple[BoolArray, FloatArray]] = field(default_factory=dict)


def build_assignment_table(pending: Any, vectors: Any, rules: Any, examples: Any) -> pa.Table:
    """Return the themes of the answers in `pending`.

    `pending` has rows of int_theme_assignments_requested, and `examples` has rows of
    int_theme_examples_unioned.
    """
    keys = [key for (key,) in pending.select("classifier_key").distinct().order("all").fetchall()]
    parts = []
    for start in range(0, len(keys), QUESTIONS_PER_CHUNK):
        key_filter = (
            f"classifier_key in ({', '.join(map(str, keys[start : start + QUESTIONS_PER_CHUNK]))})"
        )
        embedded_examples = join_vectors(
            examples.filter(key_filter), vectors, VECTOR_KEY_SQL, "left"
        )
        fitted = dict(_fit_classifiers(rules.filter(key_filter), embedded_examples))
        answers = join_vectors(pending.filter(key_filter), vectors, VECTOR_KEY_SQL)
        for batch in answers.to_arrow_reader(RESPONSES_PER_CHUNK):
            for key in fitted.keys() & batch["classifier_key"].unique().to_pylist():
                parts.append(
                    _assign_themes(
                        fitted[key], batch.filter(pc.equal(batch["classifier_key"], key))
                    )
                )
    return pa.Table.from_batches(parts, SCHEMA)


def _fit_classifiers(rules: Any, examples: Any) -> Iterator[tuple[int, FittedClassifier]]:
    by_question = defaultdict(list)
    for rule in rules.order("rule_order").to_arrow_table().to_pylist():
        by_question[rule["classifier_key"]].append(rule)
    # Floating-point sums depend on order, and a rebuild must give the same bits.
    table = examples.to_arrow_table().sort_by(
        [("sort_order", "ascending"), ("text_key", "ascending")]
    )
    for key, question_rules in by_question.items():
        rows = table.filter(pc.equal(table["classifier_key"], key))
        # Ingest was cut short. A fit on some of the vectors would be kept as if it were whole.
        if not pc.any(pc.and_(rows["vector"].is_null(), rows["is_current"])).as_py():
            yield key, _fit_classifier(question_rules, rows.filter(rows["vector"].is_valid()))


def _fit_classifier(rules: list[RelationRow], examples: pa.Table) -> FittedClassifier:
    def filter_examples(purpose: str, **values: Any) -> pa.Table:
        matches = [pc.equal(examples[name], value) for name, value in values.items()]
        return examples.filter(reduce(pc.and_, matches, pc.equal(examples["purpose"], purpose)))

    def build_corpus(rows: pa.Table) -> EmbeddedCorpus:
        return EmbeddedCorpus(
            rows["text"].to_pylist(), arrow_to_matrix(rows["vector"]), background_vectors
        )

    kinds = filter_examples("remark")["kind"].unique().to_pylist()
    background_vectors: BackgroundVectors = {
        kind: arrow_to_matrix(filter_examples("remark", kind=kind)["vector"]) for kind in kinds
    }
    samples, keys, codebook_sample_id = {}, {}, rules[0]["codebook_sample_id"]
    for sample_id in {codebook_sample_id, *(rule["sample_id"] for rule in rules)} - {None}:
        rows = filter_examples("sample", sample_id=sample_id)
        keys[sample_id] = rows["text_key"].to_numpy()
        is_small = len({*keys[sample_id]}) < MIN_DISTINCT_TEXT_COUNT
        samples[sample_id] = build_corpus(
            pa.concat_tables([rows, *[filter_examples("remark")] * is_small])
        )
    statements = filter_examples("statement")
    vectors = dict(
        zip(statements["text_key"].to_pylist(), arrow_to_matrix(statements["vector"]), strict=True)
    )
    classifier = ThemeClassifier(
        [
            ThemeRule(
                **{name: rule[name] for name in ("theme", "description", "keywords", "sample_id")},
                vector=vectors.get(rule["statement_key"]),
                example_indices=np.flatnonzero(
                    np.isin(keys[rule["sample_id"]], rule["example_keys"] or [])
                ).tolist(),
            )
            for rule in rules
        ],
        samples,
        samples.get(codebook_sample_id),
    )
    label_options = {rule["theme"] for rule in rules if rule["is_label_option"]}
    fitted = FittedClassifier(classifier, np.isin(classifier.themes, [*label_options]))
    if codebook_sample_id is not None and len(
        labelled := filter_examples("label")[:MAX_LABEL_COUNT]
    ):
        predictions = classifier.fit_labels(
            build_corpus(labelled), _encode_labels(labelled["labels"].to_pylist(), classifier)
        )
        fitted.held_out_predictions = dict(
            zip(labelled["text_key"].to_pylist(), zip(*predictions, strict=True), strict=True)
        )
    return fitted


def _assign_themes(fitted: FittedClassifier, answers: pa.RecordBatch) -> pa.RecordBatch:
    classifier = fitted.classifier
    predicted, strength = classifier(
        EmbeddedCorpus(answers["text"].to_pylist(), arrow_to_matrix(answers["vector"]), {})
    )
    is_labelled = answers["labels"].is_valid().to_numpy(zero_copy_only=False)
    for row, key in zip(
        np.flatnonzero(is_labelled), answers["text_key"].filter(is_labelled), strict=True
    ):
        predicted[row], strength[row] = fitted.held_out_predictions.get(
            key.as_py(), (predicted[row], strength[row])
        )
    has_theme, labels = (
        predicted.copy(),
        _encode_labels(answers["labels"].drop_null().to_pylist(), classifier),
    )
    has_theme[is_labelled] = np.where(fitted.is_label_option, labels, predicted[is_labelled])

    def build_list_array(flags: BoolArray, values: Any, is_null: Any = None) -> pa.ListArray:
        offsets = np.append(0, np.cumsum(flags.sum(axis=1)))
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), values, mask=is_null)

    names, predicted = pa.array(classifier.themes), predicted & is_labelled[:, None]
    columns = [
        *answers.select(SCHEMA.names[:4]).columns,
        build_list_array(has_theme, names.take(has_theme.nonzero()[1])),
        build_list_array(has_theme, pa.array(strength[has_theme], pa.float32())),
        build_list_array(predicted, names.take(predicted.nonzero()[1]), pa.array(~is_labelled)),
    ]
    return pa.RecordBatch.from_arrays(columns, schema=SCHEMA)


def _encode_labels(labels: list[list[str]], classifier: ThemeClassifier) -> BoolArray:
    names, label_sets = (
        [*map(str.casefold, classifier.themes)],
        ({*map(str.casefold, row)} for row in labels),
    )
    matrix = np.array([[name in label_set for name in names] for label_set in label_sets], bool)
    return matrix.reshape(len(labels), len(names))
