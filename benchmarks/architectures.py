"""Check every local architecture against sentence-transformers, on tiny random models.

With --save, the models and the library's vectors become the fixture that the tests read.
"""

import argparse
import json
import shutil
import string
import tempfile
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForMaskedLM, PreTrainedTokenizerFast

from ssr_ingest.embeddings.bi_encoder.checkpoint import ARCHITECTURES, load_checkpoint
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder

FIXTURE = Path(__file__).parents[1] / "tests" / "python" / "fixtures" / "tiny_models"
# The last is long enough for MPNet's farthest bucket.
TEXTS = ["ok", "kind staff but a long wait", "we took the bus into town " * 7]
MAX_SEQUENCE_LENGTH = 160
POOLINGS = ("cls", "mean", "max")


def save_tiny_model(directory: Path, architecture: str, pooling: str, dtype: torch.dtype) -> None:
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *string.ascii_lowercase]
    tokenizer = Tokenizer(models.BPE({token: index for index, token in enumerate(vocabulary)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=MAX_SEQUENCE_LENGTH + 20,
        pad_token_id=1,
        **{"hidden_dim" if architecture == "distilbert" else "intermediate_size": 24},
    )
    model = AutoModelForMaskedLM.from_config(config)
    # As initialised, biases are 0 and norms 1, which would hide a weight that is never read.
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    with tempfile.TemporaryDirectory() as base_directory:
        model.save_pretrained(base_directory)
        PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(
            base_directory
        )
        modules = [
            Transformer(base_directory, max_seq_length=MAX_SEQUENCE_LENGTH),
            Pooling(16, pooling),
        ]
        sentence_model = SentenceTransformer(
            modules=modules, prompts={"query": "ask "}, device="cpu"
        )
        sentence_model.to(dtype).save(str(directory), create_model_card=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true")
    is_saving = parser.parse_args().save
    torch.manual_seed(0)
    cases = {
        name: (name, POOLINGS[index % 3], torch.float32) for index, name in enumerate(ARCHITECTURES)
    }
    cases["bf16"] = "bert", "mean", torch.bfloat16
    with tempfile.TemporaryDirectory() as root:
        for name, case in cases.items():
            directory = Path(root, name)
            save_tiny_model(directory, *case)
            reference_model = SentenceTransformer(
                str(directory), model_kwargs={"dtype": torch.float32}
            )
            expected = reference_model.encode_query(TEXTS, normalize_embeddings=True)
            vectors = dict(zip(TEXTS, expected.tolist(), strict=True))
            fixture = {"window": reference_model.max_seq_length, "vectors": vectors}
            (directory / "expected.json").write_text(json.dumps(fixture))
            actual = LocalEmbedder(load_checkpoint(str(directory)), "float32").embed_texts(
                TEXTS, "query", int
            )
            print(
                f"{name}: vectors differ by at most {np.abs(actual.vectors - expected).max():.1e}"
            )
        if is_saving:
            shutil.make_archive(str(FIXTURE), "zip", root)


if __name__ == "__main__":
    main()
