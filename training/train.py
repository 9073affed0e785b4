"""Train a preset's cross-encoder, and write its LoRA adapter into the package."""

import argparse
import random
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from scipy import optimize
from tabulate import tabulate

from bank_examples import load_bank_examples
from distillation import predict_teacher_distributions
from examples import Example
from fitting import Trainer, compute_metrics
from model import LoraDeberta
from public_examples import DATASETS, load_public_examples
from recipes import DISTILLATION_MIX, RECIPES, Mix
from ssr_ingest.embeddings.cross_encoder.encoder import get_adapter_path
from ssr_ingest.embeddings.cross_encoder.tokens import PairTokenizer
from ssr_ingest.embeddings.cross_encoder.vectors import LEVEL_COUNT
from ssr_ingest.embeddings.hub import fetch_model_snapshot
from ssr_ingest.embeddings.presets import PRESETS

VALIDATION_EXAMPLES_PER_PART = 60
# The parts whose labels are one person's rating or a target level, not an estimated distribution.
HARD_LABEL_PARTS = ("recipes", "finefood", "panel", "questionnaire")
SOFT_LABEL_PARTS = ("service", "informal", "opinion", "feedback")
type ExamplesByPart = dict[str, list[Example]]


def sort_by_hash(examples: list[Example]) -> list[Example]:
    return sorted(examples, key=lambda example: zlib.crc32(b"order" + example.key.encode()))


def draw_stage_examples(parts: ExamplesByPart, stages: tuple[Mix, ...]) -> list[Example]:
    """Draw the last stage's examples, continuing after those that the earlier stages drew."""
    drawn = []
    for name, count in stages[-1].items():
        pool = sort_by_hash([example for example in parts[name] if not example.is_held_out])
        start = sum(stage.get(name, 0) for stage in stages[:-1])
        drawn += [pool[index % len(pool)] for index in range(start, start + count)]
    random.Random(len(stages) - 1).shuffle(drawn)
    return drawn


def blend_teacher_labels(parts: ExamplesByPart, weight: float, cache: Path) -> ExamplesByPart:
    teacher_distributions = predict_teacher_distributions(
        draw_stage_examples(parts, (DISTILLATION_MIX,)), cache
    )

    def blend_example(example: Example) -> Example:
        if example.key not in teacher_distributions:
            return example
        mixed = np.average(
            [teacher_distributions[example.key], example.distribution], 0, [weight, 1 - weight]
        )
        return replace(example, distribution=tuple(mixed.tolist()))

    return {name: [*map(blend_example, examples)] for name, examples in parts.items()}


def sharpen_soft_labels(parts: ExamplesByPart) -> ExamplesByPart:
    """Square the model-labelled distributions, which have more outliers than real ratings do."""

    def square_distribution(example: Example) -> Example:
        distribution = np.square(example.distribution)
        return replace(example, distribution=tuple((distribution / distribution.sum()).tolist()))

    return {name: [*map(square_distribution, parts[name])] for name in SOFT_LABEL_PARTS}


def fit_inverse_temperature(trainer: Trainer, parts: ExamplesByPart) -> float:
    """Print the held-out metrics, and return the logit scale that calibrates the confidence."""
    held_out = {
        name: part_examples[: VALIDATION_EXAMPLES_PER_PART * (3 if name in HARD_LABEL_PARTS else 1)]
        for name, examples in parts.items()
        if (part_examples := sort_by_hash([example for example in examples if example.is_held_out]))
    }
    scores = {name: trainer.predict_scores(examples) for name, examples in held_out.items()}
    levels = torch.cat([scores[name] for name in HARD_LABEL_PARTS])[:, :LEVEL_COUNT]
    true_levels = torch.tensor(
        [np.argmax(e.distribution) for name in HARD_LABEL_PARTS for e in held_out[name]]
    )

    def compute_overconfidence(inverse_temperature: float) -> float:
        distribution = (levels * inverse_temperature).softmax(1)
        median = (distribution.cumsum(1) < 0.5).sum(1)
        return (
            (distribution[range(len(true_levels)), median] - (median == true_levels).float())
            .mean()
            .item()
        )

    rows = [
        {"part": name} | compute_metrics(part_examples, held_out[name])
        for name, part_examples in scores.items()
    ]
    print(tabulate(rows, "keys", floatfmt=".3f"))
    return optimize.brentq(compute_overconfidence, 0.3, 3)


def save_adapter(
    model: LoraDeberta,
    inverse_temperature: float,
    drawn: set[str],
    parts: ExamplesByPart,
    path: Path,
) -> None:
    adapter = model.export_adapter()
    for name in ("head.weight", "head.bias"):
        adapter[name][:LEVEL_COUNT] *= inverse_temperature
    counts = {
        name: len(drawn & {example.key for example in part_examples})
        for name, part_examples in parts.items()
    }
    real = sum(counts[name] for name in DATASETS)
    fitted_on = (
        f"{sum(counts.values()) - real:,} model-written, model-labelled texts and {real:,} real "
        "ones from public data sets"
    )
    print(f"Inverse temperature {inverse_temperature:.2f}. Fitted on {fitted_on}.")
    path.parent.mkdir(exist_ok=True)
    save_file(
        {name: value.half() for name, value in adapter.items()}, path, {"fitted_on": fitted_on}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=RECIPES)
    parser.add_argument(
        "public", type=Path, help="the directory of public sets; see docs/training.md"
    )
    parser.add_argument("--checkpoints", type=Path, default=Path("target/training"))
    arguments = parser.parse_args()
    preset, checkpoints = arguments.preset, arguments.checkpoints
    recipe, base = RECIPES[preset], PRESETS[preset].cross_encoder_base
    checkpoints.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)

    parts = load_bank_examples(is_multilingual=preset == "multilingual")
    parts |= load_public_examples(arguments.public)
    if recipe.teacher_weight:
        parts = blend_teacher_labels(parts, recipe.teacher_weight, checkpoints / "teacher.json")
    directory = fetch_model_snapshot(base.name, base.revision, "training cannot start")
    model = LoraDeberta(directory, recipe.tuned_layers, recipe.rank)
    trainer, drawn = Trainer(model, PairTokenizer(directory), checkpoints / f"{preset}.pt"), set()
    for stage in range(len(recipe.stages)):
        is_last = stage == len(recipe.stages) - 1
        examples = draw_stage_examples(parts, recipe.stages[: stage + 1])
        drawn |= {example.key for example in examples}
        if stage == trainer.stage:
            trainer.run_stage(examples, recipe.batch_size, recipe.learning_rate, is_last=is_last)
    if recipe.final_stage:
        examples = draw_stage_examples(
            parts | sharpen_soft_labels(parts), (*recipe.stages, recipe.final_stage)
        )
        drawn |= {example.key for example in examples}
        if trainer.stage == len(recipe.stages):
            trainer.run_stage(examples, recipe.batch_size, recipe.learning_rate / 2.5, is_last=True)
    save_adapter(
        model, fit_inverse_temperature(trainer, parts), drawn, parts, get_adapter_path(preset)
    )


if __name__ == "__main__":
    main()
