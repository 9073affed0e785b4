"""Label examples with the `accurate` cross-encoder, as a teacher for the smaller presets."""

import json
import os
from pathlib import Path

from scipy import special

from examples import Example
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.cross_encoder.vectors import LEVEL_COUNT

EXAMPLES_PER_SAVE = 2000


def predict_teacher_distributions(examples: list[Example], cache: Path) -> dict[str, list[float]]:
    """Return distributions by example key. Inference is slow, so they are saved to `cache`."""
    distributions = json.loads(cache.read_bytes()) if cache.exists() else {}
    pending = [
        example
        for example in examples
        if example.key not in distributions and example.abstention_class == "answer"
    ]
    teacher = CrossEncoder("accurate")
    for start in range(0, len(pending), EXAMPLES_PER_SAVE):
        chunk = pending[start : start + EXAMPLES_PER_SAVE]
        scores = teacher.score_pairs([(example.prompt, example.text) for example in chunk])
        probabilities = special.softmax(scores[:, :LEVEL_COUNT], axis=1).tolist()
        distributions |= zip([example.key for example in chunk], probabilities, strict=True)
        cache.write_text(json.dumps(distributions))
        print(f"teacher: {start + len(chunk)}/{len(pending)}")
    # The inference runtime disables this cache, and PyTorch trains slowly without it.
    os.environ.pop("ONEDNN_PRIMITIVE_CACHE_CAPACITY", None)
    return distributions
