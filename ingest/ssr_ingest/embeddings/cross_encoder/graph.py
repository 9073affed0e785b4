"""Build the OpenVINO graph of DeBERTa-v3, and its inputs for a batch of equal-length sequences."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray
from safetensors import safe_open

from ssr_ingest.embeddings.bi_encoder.graph import LayerBuilder, ModelWeights
from ssr_ingest.embeddings.cross_encoder.positions import compute_position_indexes
from ssr_ingest.embeddings.embedder import Vectors
from ssr_ingest.embeddings.runtime import InputBuilder, TokenIds

# This tensor is most of a base model's file. A run uses few of its rows, so they are read lazily.
WORD_EMBEDDINGS_NAME = "deberta.embeddings.word_embeddings.weight"


def merge_adapter(weights: ModelWeights, adapter: ModelWeights) -> None:
    """Add the low-rank updates in `adapter` to the base model's `weights`, in place."""
    for name in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
        weights[f"{name}.weight"] += adapter[f"{name}.up"] @ adapter[f"{name}.down"]


def build_cross_encoder_graph(config: dict[str, Any], weights: ModelWeights) -> ov.Model:
    """Build a graph that maps the inputs from `create_input_builder` to token states."""
    builder = LayerBuilder(weights, config["num_attention_heads"], config["layer_norm_eps"])
    word_embeddings = ops.parameter([-1, -1, builder.hidden_size], np.float32)
    position_indexes = ops.parameter([-1], np.int32)
    query_score_indexes = ops.parameter([-1, -1], np.int32)
    key_score_indexes = ops.parameter([-1, -1], np.int32)
    position_table = _normalize_position_embeddings(weights, builder.epsilon)
    # An attention score has three terms: content to content, content to position, and position
    # to content.
    scale = np.float32((3 * builder.hidden_size / builder.head_count) ** -0.5)

    def compute_position_scores(content: ov.Node, projection: str, indexes: ov.Node) -> ov.Node:
        """Score `content` against every relative position, and gather one score per token pair."""
        weight, bias = weights[f"{projection}.weight"], weights[f"{projection}.bias"]
        projected = (position_table @ weight.T + bias) * scale
        by_head = projected.reshape(1, len(position_table), builder.head_count, -1).swapaxes(1, 2)
        positions = ops.gather(ops.constant(np.ascontiguousarray(by_head)), position_indexes, 2)
        scores = ops.matmul(content, positions, False, True)
        return ops.gather(ops.reshape(scores, [0, 0, -1], True), indexes, 2)

    states = builder.apply_layer_norm(word_embeddings, "embeddings.LayerNorm")
    for layer_index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{layer_index}"
        attention = f"{layer}.attention.self"
        query, key, value = (
            builder.split_heads(builder.apply_linear(states, f"{attention}.{projection}"))
            for projection in ("query_proj", "key_proj", "value_proj")
        )
        attention_bias = ops.add(
            compute_position_scores(query, f"{attention}.key_proj", query_score_indexes),
            compute_position_scores(key, f"{attention}.query_proj", key_score_indexes),
        )
        attended = ops.scaled_dot_product_attention(
            query, key, value, attention_bias, ops.constant(scale)
        )
        states = builder.apply_output_layers(states, attended, layer)
    return ov.Model(
        [states], [word_embeddings, position_indexes, query_score_indexes, key_score_indexes]
    )


def create_input_builder(model_directory: Path) -> InputBuilder:
    """Return a function that converts a batch of token ids to the graph's four inputs."""
    weights_file: Any = safe_open(model_directory / "model.safetensors", "numpy")
    embedding_table = weights_file.get_slice(WORD_EMBEDDINGS_NAME)

    @cache
    def read_word_embedding(token_id: int) -> Vectors:
        return np.asarray(embedding_table[token_id : token_id + 1])

    def build_inputs(token_ids: TokenIds) -> list[NDArray[np.int32] | NDArray[np.float32]]:
        rows = [read_word_embedding(token_id) for token_id in token_ids.ravel().tolist()]
        word_embeddings = np.concatenate(rows, dtype=np.float32).reshape(*token_ids.shape, -1)
        length = token_ids.shape[1]
        return [word_embeddings, compute_position_indexes(length), *_compute_score_indexes(length)]

    return build_inputs


def _normalize_position_embeddings(weights: ModelWeights, epsilon: float) -> Vectors:
    """Apply the encoder's layer normalization to the relative position embeddings."""
    table = weights["encoder.rel_embeddings.weight"]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + epsilon)
    table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
    return np.asarray(table)


def _compute_score_indexes(length: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return each token pair's index into the flattened (token, relative position) scores.

    The first array selects from the queries' scores, and the second from the keys' scores.
    """
    query_indexes, key_indexes = np.indices((length, length), np.int32)
    offset_indexes = length - 1 - query_indexes + key_indexes
    offset_count = 2 * length - 1
    return (
        query_indexes * offset_count + offset_indexes,
        key_indexes * offset_count + offset_indexes,
    )
