"""Embedding throughput against sentence-transformers, on the same model and texts in one run."""

import argparse
import csv
import random
import time
from pathlib import Path

import numpy as np

from compiling import compile_sql
from machine import describe_hardware
from ssr_ingest.config.project import PROJECT_DIR, read_seed
from ssr_ingest.embeddings.bi_encoder.checkpoint import load_checkpoint
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder
from ssr_ingest.embeddings.runtime import resolve_dtype
from ssr_ingest.storage.database import open_warehouse


def read_texts(paths: list[Path], count: int) -> list[str]:
    texts: set[str] = set()
    for path in paths:
        with path.open(encoding="utf-8", newline="") as rows:
            texts |= {row["text"] for row in csv.DictReader(rows) if row["text"]}
    return random.Random(0).sample(sorted(texts), min(count, len(texts)))


def compute_paper_ratings(anchors: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    query = """
        select {{ round_rating(compute_expected_rating('probabilities', 1)) }}
        from (select {{ normalize_weights('weights') }} as probabilities
        from (select {{ compute_point_weights('scores', "'softmax'", 0.15, 0) }} as weights
        from (select {{ normalize_similarities('cosines', "'min_max'") }} as scores
        from (select unnest(?::double[][]) as cosines))))
    """
    with open_warehouse(None) as connection:
        sql = compile_sql(query)
        return np.array(connection.execute(sql, [(vectors @ anchors.T).tolist()]).fetchall())


def compare_throughput(model: str, texts: list[str], rounds: int) -> dict[str, float | str]:
    from sentence_transformers import SentenceTransformer

    checkpoint = load_checkpoint(model)
    role = checkpoint.space.symmetric_role
    embedder = LocalEmbedder(checkpoint)
    reference_model = SentenceTransformer(
        str(checkpoint.directory), device="cpu", local_files_only=True
    )
    encoders = {
        "ours": lambda texts: embedder.embed_texts(texts, role, int).vectors,
        "peer": lambda texts: reference_model.encode(
            [checkpoint.prefixes[role] + text for text in texts]
        ),
    }
    statements = [
        row["text"]
        for row in read_seed("anchor_statements")
        if (row["set_position"], row["family"]) == ("1", "satisfaction")
    ]
    # Embedding the anchors also warms up both sides.
    anchors = {name: encode(statements) for name, encode in encoders.items()}
    seconds, vectors = dict.fromkeys(encoders, np.inf), {}
    for _ in range(rounds):
        for name, encode in encoders.items():
            start = time.perf_counter()
            vectors[name] = encode(texts)
            seconds[name] = min(seconds[name], time.perf_counter() - start)
    ratings = [compute_paper_ratings(anchors[name], vectors[name]) for name in encoders]
    return {
        "dtype": resolve_dtype(embedder.precision),
        "ours": len(texts) / seconds["ours"],
        "peer": len(texts) / seconds["peer"],
        "ratio": seconds["peer"] / seconds["ours"],
        "equal": float(np.mean(ratings[0] == ratings[1])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="CSV files with a text column")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--count", type=int, default=1200)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    files = arguments.files or [PROJECT_DIR / "examples" / "demo" / "responses.csv"]
    texts = read_texts(files, arguments.count)
    print(f"{describe_hardware()}; {arguments.model}; {len(texts):,} texts")
    print(
        "{ours:.0f} texts/s in {dtype} against {peer:.0f}: {ratio:.2f} times. "
        "{equal:.1%} of ratings equal the peer's in float32.".format(
            **compare_throughput(arguments.model, texts, arguments.rounds)
        )
    )


if __name__ == "__main__":
    main()
