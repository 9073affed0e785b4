"""Compare the cross-encoder's runtime with transformers, given the same weights and tokens."""

import argparse

import numpy as np
import torch
from transformers import AutoModel

from history import read_bank_texts
from ssr_ingest.embeddings.bi_encoder.graph import load_weights, read_weights
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder, get_adapter_path
from ssr_ingest.embeddings.cross_encoder.graph import merge_adapter
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt
from ssr_ingest.embeddings.presets import PRESETS
from ssr_ingest.embeddings.runtime import resolve_dtype

PROMPT = QuestionPrompt("How was your visit?", "Very poor", "Very good")
# The cross-encoder's tests pin the scores of these two. The second needs far positions.
PINNED = [
    "Kind staff, but a long wait 🙁",
    "We took the bus into town on Tuesday. " * 40 + "Lovely.",
]


@torch.no_grad()
def compute_reference_scores(preset: str, pairs: list[tuple[QuestionPrompt, str]]) -> np.ndarray:
    encoder, adapter = CrossEncoder(preset), read_weights(get_adapter_path(preset))
    weights = load_weights(encoder.base_model_directory)
    merge_adapter(weights, adapter)
    model = AutoModel.from_pretrained(encoder.base_model_directory, dtype=torch.float32)
    model.load_state_dict({name: torch.from_numpy(weights[name]) for name in model.state_dict()})
    states = [
        model(torch.tensor(ids[None]).long()).last_hidden_state[0].numpy()
        for (ids,) in encoder.tokenizer.encode_pairs(pairs)
    ]
    pooled = np.array([token_states[0] + token_states.mean(axis=0) for token_states in states])
    return pooled @ adapter["head.weight"].T + adapter["head.bias"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=[*PRESETS])
    pairs = [(PROMPT, text) for text in [*PINNED, *read_bank_texts()[:30]]]
    for preset in parser.parse_args().presets:
        expected = compute_reference_scores(preset, pairs)
        print(preset, "pinned levels:", expected[: len(PINNED), :5].astype(float).round(3).tolist())
        for precision in ("float32", "auto"):
            max_difference = abs(
                CrossEncoder(preset, precision).score_pairs(pairs) - expected
            ).max()
            print(
                f"{preset} in {resolve_dtype(precision)}: largest difference {max_difference:.1e}"
            )


if __name__ == "__main__":
    main()
