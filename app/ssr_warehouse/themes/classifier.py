"""One question's themes, fitted on fixed answers, as a function of any other answer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ssr_ingest.theme_discovery.sample import EmbeddedCorpus, FloatArray
from ssr_ingest.theme_discovery.terms import BoolArray, filter_topic_terms
from ssr_ingest.theme_discovery.topics import Topic
from ssr_warehouse.themes.features import FeatureExtractor, TextFeatures, ZeroShotPrediction
from ssr_warehouse.themes.from_keywords import fit_keyword_model
from ssr_warehouse.themes.from_labels import LabelModel, fit_label_model, is_representative
from ssr_warehouse.themes.from_names import fit_name_model, get_general_sentiment

# A description adds to a theme's keywords only the answers that are this close to it.
MIN_DESCRIPTION_Z_SCORE = 3.0
# Unrepresentative labels are supplemented with up to this many zero-shot pseudo-labels.
MAX_PSEUDO_LABEL_COUNT = 200


@dataclass(frozen=True)
class ThemeRule:
    """A row of int_themes_defined. A theme that was merged from several has one for each."""

    theme: str
    description: str | None = None
    keywords: Sequence[str] = ()
    # The sample that its keywords are fitted on, and the vector of its statement if it has one.
    sample_id: int = 0
    vector: FloatArray | None = None
    example_indices: Sequence[int] = ()


class ThemeClassifier:
    def __init__(
        self,
        rules: Sequence[ThemeRule],
        samples: Mapping[int, EmbeddedCorpus],
        sample: EmbeddedCorpus | None = None,
    ) -> None:
        """`sample` is what names are fitted on, and what labels are weighed against."""
        self.themes = list(dict.fromkeys(rule.theme for rule in rules))
        self._sample = sample
        self._label_model: tuple[FeatureExtractor, BoolArray, LabelModel] | None = None
        by_sample = defaultdict(list)
        for rule in rules:
            if rule.keywords:
                by_sample[rule.sample_id].append(rule)
        self._keyword_models = [
            (
                sample_rules,
                fit_keyword_model(
                    samples[sample_id],
                    [Topic([*r.keywords], r.example_indices) for r in sample_rules],
                ),
            )
            for sample_id, sample_rules in by_sample.items()
        ]
        # A rule with keywords takes part too, so that its answers are not left to the others.
        self._named_rules = [rule for rule in rules if rule.vector is not None]
        if sample and any(rule.description or not rule.keywords for rule in self._named_rules):
            wordings = EmbeddedCorpus(
                [f"{rule.theme} {rule.description or ''}" for rule in self._named_rules],
                np.array([rule.vector for rule in self._named_rules]),
                sample.background_vectors,
            )
            self._feature_extractor = FeatureExtractor(sample, _extract_topic_terms(wordings))
            names = [rule.theme for rule in self._named_rules]
            self._name_model = fit_name_model(sample, self._feature_extractor, names, wordings)
        else:
            self._named_rules = []
        general = {
            rule.theme: get_general_sentiment(rule.theme) for rule in rules if not rule.keywords
        }
        self._sentiments = [general.get(theme) for theme in self.themes]

    def __call__(self, answers: EmbeddedCorpus) -> tuple[BoolArray, FloatArray]:
        """Answers by themes: whether each has it, and how typical of it each is."""
        zero_shot = self._predict_zero_shot(answers)
        if not self._label_model:
            return zero_shot.has_theme, zero_shot.likelihood
        feature_extractor, is_supervised, model = self._label_model
        return _apply_supervised_predictions(
            zero_shot,
            is_supervised,
            *model(feature_extractor(answers), zero_shot.select_themes(is_supervised)),
        )

    def fit_labels(
        self, answers: EmbeddedCorpus, labels: BoolArray
    ) -> tuple[BoolArray, FloatArray]:
        """Fit on `labels`, and return the leave-one-out predictions for `answers`.

        A theme that no label names may be newer than the labels, so it stays zero-shot.
        """
        assert self._sample
        is_supervised, count = np.asarray(labels.any(axis=0)), len(labels)
        feature_extractor = FeatureExtractor(self._sample, _extract_topic_terms(answers))
        sample_features = feature_extractor(self._sample)
        if not is_representative(feature_extractor(answers), sample_features):
            pseudo_labelled = self._sample.take_rows(
                range(min(MAX_PSEUDO_LABEL_COUNT, len(self._sample.texts)))
            )
            answers = answers.concatenate_corpus(pseudo_labelled)
            labels = np.vstack([labels, self._predict_zero_shot(pseudo_labelled).has_theme])
        zero_shot, features = self._predict_zero_shot(answers), feature_extractor(answers)
        has_theme, strength = zero_shot.has_theme, zero_shot.likelihood
        if is_supervised.any() and not labels[:, is_supervised].all():
            model, held_out = fit_label_model(
                features,
                zero_shot.select_themes(is_supervised),
                labels[:, is_supervised],
                sample_features,
            )
            self._label_model = feature_extractor, is_supervised, model
            has_theme, strength = _apply_supervised_predictions(
                zero_shot,
                is_supervised,
                *model.classify_scores(held_out, zero_shot.select_themes(is_supervised)),
            )
        return has_theme[:count], strength[:count]

    def _predict_zero_shot(self, answers: EmbeddedCorpus) -> ZeroShotPrediction:
        shape = len(answers.texts), len(self.themes)
        merged = ZeroShotPrediction(
            np.zeros(shape, bool), np.full(shape, -np.inf), np.full(shape, -np.inf)
        )
        for rules, model in self._keyword_models:
            self._merge_predictions(merged, rules, model(answers))
        has_keyword = merged.has_theme.any(axis=1, keepdims=True)
        if self._named_rules:
            self._merge_predictions(
                merged,
                self._named_rules,
                self._predict_from_names(self._feature_extractor(answers)),
            )
        # A general theme is for answers with no topic, and "Other" for those with nothing else.
        merged.has_theme[
            :, [sentiment is not None for sentiment in self._sentiments]
        ] &= ~has_keyword
        is_catch_all = np.array([sentiment == "neutral" for sentiment in self._sentiments])
        merged.has_theme[:, is_catch_all] &= ~merged.has_theme[:, ~is_catch_all].any(
            axis=1, keepdims=True
        )
        return merged

    def _predict_from_names(self, features: TextFeatures) -> ZeroShotPrediction:
        zero_shot = self._name_model(features)
        for column, rule in enumerate(self._named_rules):
            if rule.keywords and rule.description:
                zero_shot.has_theme[:, column] &= (
                    zero_shot.z_scores[:, column] > MIN_DESCRIPTION_Z_SCORE
                )
            elif rule.keywords:
                zero_shot.has_theme[:, column] = False
                zero_shot.likelihood[:, column] = zero_shot.z_scores[:, column] = -np.inf
        return zero_shot

    def _merge_predictions(
        self, merged: ZeroShotPrediction, rules: Sequence[ThemeRule], zero_shot: ZeroShotPrediction
    ) -> None:
        for column, rule in enumerate(rules):
            for total, values in zip(merged, zero_shot, strict=True):
                theme_index = self.themes.index(rule.theme)
                total[:, theme_index] = np.maximum(total[:, theme_index], values[:, column])


def _extract_topic_terms(answers: EmbeddedCorpus) -> list[str]:
    return filter_topic_terms(term for stems in answers.stems for term in stems)


def _apply_supervised_predictions(
    zero_shot: ZeroShotPrediction,
    is_supervised: BoolArray,
    has_theme: BoolArray,
    probabilities: FloatArray,
) -> tuple[BoolArray, FloatArray]:
    zero_shot.has_theme[:, is_supervised], zero_shot.likelihood[:, is_supervised] = (
        has_theme,
        probabilities,
    )
    return zero_shot.has_theme, zero_shot.likelihood
