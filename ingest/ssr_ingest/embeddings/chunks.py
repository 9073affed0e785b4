"""Split texts that exceed a model's input limit into chunks, and pool the chunks' vectors."""

from collections.abc import Callable, Sequence

import numpy as np

from ssr_ingest.embeddings.embedder import Vectors


def split_text(text: str, is_within_limit: Callable[[str], bool]) -> list[str]:
    """Halve `text` recursively, at a space if possible, until each chunk `is_within_limit`."""
    if len(text) < 2 or is_within_limit(text):
        return [text]
    middle = len(text) // 2
    space_index = text.rfind(" ", middle // 2, middle + 1)
    split_index = space_index if space_index > 0 else middle
    halves = text[:split_index].strip(), text[split_index:].strip()
    return [chunk for half in halves if half for chunk in split_text(half, is_within_limit)]


def pool_chunk_vectors(chunks_by_text: Sequence[Sequence[str]], vectors: Vectors) -> Vectors:
    """Return one unit vector per text from `vectors`, one per chunk, weighted by chunk length."""
    lengths = np.array([[len(chunk)] for chunks in chunks_by_text for chunk in chunks], np.float32)
    start_indexes = np.cumsum([0, *map(len, chunks_by_text)])[:-1]
    with np.errstate(invalid="ignore"):
        weighted_vectors = normalize_embeddings(vectors) * lengths
        return normalize_embeddings(np.add.reduceat(weighted_vectors, start_indexes))


def normalize_embeddings(vectors: Vectors) -> Vectors:
    """Scale each row of `vectors` to unit length."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
