"""The local sentiment model that users would pick instead. It needs PyTorch and transformers."""

import numpy as np
import pandas as pd

from ssr_ingest.embeddings.runtime import resolve_dtype

STAR_MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"
# Five stars mean the least of these.
REVERSED_FAMILIES = ("concern", "effort")


def predict_star_ratings(responses: pd.DataFrame) -> pd.DataFrame:
    """Return `responses` with the model's stars mapped linearly to each question's scale."""
    from transformers import pipeline

    dtype = {"bf16": "bfloat16", "f32": "float32"}[resolve_dtype("auto")]
    classify = pipeline("text-classification", STAR_MODEL, top_k=None, dtype=dtype, truncation=True)
    texts = sorted(set(responses["text"]), key=len)
    shares = {
        text: [label["score"] for label in sorted(labels, key=lambda label: label["label"])]
        for text, labels in zip(texts, classify(texts, batch_size=32), strict=True)
    }
    probabilities = np.array([shares[text] for text in responses["text"]])
    probabilities = np.where(
        responses[["family"]].isin(REVERSED_FAMILIES), probabilities[:, ::-1], probabilities
    )
    low, step = responses["scale_min"], (responses["scale_max"] - responses["scale_min"]) / 4
    return responses.assign(
        rater_id="stars",
        rating=np.floor(low + step * probabilities.argmax(axis=1) + 0.5),
        expected_rating=low + step * (probabilities @ np.arange(5)),
        confidence=probabilities.max(axis=1),
    )
