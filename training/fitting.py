"""The training loop, and the metrics on held-out examples."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from scipy import stats
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from examples import LEVELS, Example
from model import LoraDeberta
from ssr_ingest.embeddings.cross_encoder.tokens import PairTokenizer
from ssr_ingest.embeddings.cross_encoder.vectors import ABSTENTION_CLASSES

BATCHES_PER_LENGTH_BUCKET = 40
WARM_UP_STEPS = 40
STEPS_PER_CHECKPOINT = 100


def build_batches(
    tokenizer: PairTokenizer, examples: list[Example], batch_size: int
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Yield indices, token ids and masks. Batching texts of similar length reduces padding."""
    windows = tokenizer.encode_pairs([(example.prompt, example.text) for example in examples])
    ids = [torch.tensor(example_windows[0]).long() for example_windows in windows]
    for start in range(0, len(ids), batch_size * BATCHES_PER_LENGTH_BUCKET):
        bucket = sorted(
            range(len(ids))[start:][: batch_size * BATCHES_PER_LENGTH_BUCKET],
            key=lambda index: len(ids[index]),
        )
        groups = [bucket[first : first + batch_size] for first in range(0, len(bucket), batch_size)]
        random.Random(start).shuffle(groups)
        for group in groups:
            padded = pad_sequence([ids[index] for index in group], batch_first=True)
            yield group, padded, padded > 0


def compute_loss(scores: Tensor, examples: list[Example]) -> Tensor:
    """Cross-entropy, plus the ranked probability score so that a near miss costs less."""
    targets = torch.tensor([example.distribution for example in examples])
    classes = torch.tensor(
        [ABSTENTION_CLASSES.index(example.abstention_class) for example in examples]
    )
    levels, class_logits = scores.split(len(LEVELS), dim=1)
    ranked_probability_score = (levels.softmax(1) - targets).cumsum(1).square().sum(1).mean()
    entropy = torch.nn.functional.cross_entropy
    return (
        entropy(levels, targets) + ranked_probability_score + 0.5 * entropy(class_logits, classes)
    )


class Trainer:
    """Trains a model in stages, resuming from its checkpoint if there is one."""

    def __init__(self, model: LoraDeberta, tokenizer: PairTokenizer, checkpoint: Path) -> None:
        self.model, self.tokenizer, self._checkpoint = model, tokenizer, checkpoint
        self._optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), fused=True)
        self.stage, self._step = 0, 0
        if checkpoint.exists():
            weights, moments, self.stage, self._step = torch.load(checkpoint)[:4]
            model.load_state_dict(weights)
            self._optimizer.load_state_dict(moments)

    def run_stage(
        self, examples: list[Example], batch_size: int, learning_rate: float, *, is_last: bool
    ) -> None:
        """Train on `examples` once. The learning rate is constant, and decays in the last stage."""
        steps, losses = [*build_batches(self.tokenizer, examples, batch_size)], []
        for group, ids, mask in steps[self._step :]:
            self._step += 1
            warm_up_factor = 1 if self.stage else min(1, self._step / WARM_UP_STEPS)
            decay_factor = min(1, 1.25 * (1 - self._step / len(steps)) + 0.01) if is_last else 1
            self._optimizer.param_groups[0]["lr"] = learning_rate * warm_up_factor * decay_factor
            batch, scores = [examples[index] for index in group], self.model(ids, mask)
            (loss := compute_loss(scores, batch)).backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1)
            self._optimizer.step()
            self._optimizer.zero_grad()
            losses.append(loss.item())
            if self._step % STEPS_PER_CHECKPOINT == 0:
                recent = np.mean(losses[-STEPS_PER_CHECKPOINT:])
                print(f"stage {self.stage + 1}: {self._step}/{len(steps)}, loss {recent:.3f}")
                self.save_checkpoint()
        self.stage, self._step = self.stage + 1, 0
        self.save_checkpoint()

    def save_checkpoint(self) -> None:
        state = self.model.state_dict(), self._optimizer.state_dict()
        partial = self._checkpoint.with_suffix(".partial")
        torch.save((*state, self.stage, self._step), partial)
        partial.replace(self._checkpoint)

    @torch.no_grad()
    def predict_scores(self, examples: list[Example]) -> Tensor:
        scores = torch.zeros(len(examples), self.model.head.out_features)
        for group, ids, mask in build_batches(self.tokenizer, examples, 24):
            scores[group] = self.model(ids, mask)
        return scores


def compute_metrics(scores: Tensor, examples: list[Example]) -> dict[str, float]:
    """Compute held-out metrics. `exact` and `MAE` are expectations over target levels."""
    targets = np.array([example.distribution for example in examples])
    probabilities = scores[:, : len(LEVELS)].softmax(1).numpy()
    median, rows = (probabilities.cumsum(1) < 0.5).sum(1), np.arange(len(probabilities))
    predicted_classes = [ABSTENTION_CLASSES[kind] for kind in scores[:, len(LEVELS) :].argmax(1)]
    return {
        "examples": len(examples),
        "loss": compute_loss(scores, examples).item(),
        "exact": targets[rows, median].mean(),
        "confidence": probabilities[rows, median].mean(),
        "MAE": (targets * abs(LEVELS - median[:, None])).sum(1).mean(),
        "bias": ((probabilities - targets) @ LEVELS).mean(),
        "Spearman": stats.spearmanr(probabilities @ LEVELS, targets @ LEVELS).statistic,
        "abstention accuracy": np.mean(
            [
                predicted == example.abstention_class
                for predicted, example in zip(predicted_classes, examples, strict=True)
            ]
        ),
    }
