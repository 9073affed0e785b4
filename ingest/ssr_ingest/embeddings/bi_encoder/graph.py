"""Load a BERT-family encoder's weights and build its OpenVINO graph."""

from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray
from safetensors import safe_open

from ssr_ingest.embeddings.bi_encoder.checkpoint import Checkpoint

type ModelWeights = dict[str, NDArray[np.float32]]

# Maps parts of other architectures' parameter names to BERT's.
BERT_PARAMETER_NAMES = {
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "attention.attn.q.": "attention.self.query.",
    "attention.attn.k.": "attention.self.key.",
    "attention.attn.v.": "attention.self.value.",
    "attention.attn.o.": "attention.output.dense.",
    "attention.LayerNorm": "attention.output.LayerNorm",
    "LayerNorm.gamma": "LayerNorm.weight",
    "LayerNorm.beta": "LayerNorm.bias",
}


def read_weights(path: Path, excluded_name: str | None = None) -> ModelWeights:
    """Read every tensor except `excluded_name` from the safetensors file `path`, as float32."""
    with safe_open(path, "numpy") as file:
        names = [name for name in file.offset_keys() if name != excluded_name]
        if any(file.get_slice(name).get_dtype() == "BF16" for name in names):
            # This import registers bfloat16 with NumPy. It takes half a second.
            import ml_dtypes  # noqa: F401
        return {name: file.get_tensor(name).astype(np.float32, copy=False) for name in names}


def load_weights(model_directory: Path, excluded_name: str | None = None) -> ModelWeights:
    """Read model.safetensors in `model_directory`, with the tensors renamed to BERT's names."""
    weights = {}
    for name, tensor in read_weights(model_directory / "model.safetensors", excluded_name).items():
        for original_name, bert_name in BERT_PARAMETER_NAMES.items():
            name = name.replace(original_name, bert_name)
        if name.split(".")[0] in ("bert", "deberta", "distilbert", "mpnet", "roberta"):
            name = name.partition(".")[2]
        weights[name] = tensor
    return weights


class LayerBuilder:
    """Builds the graph operations that the layers of all BERT-family encoders share."""

    def __init__(self, weights: ModelWeights, head_count: int, epsilon: float) -> None:
        self.weights = weights
        self.head_count = head_count
        self.epsilon = epsilon
        self.hidden_size = weights["embeddings.LayerNorm.weight"].size

    def create_constant(self, name: str) -> ov.Node:
        """Return a constant that shares the memory of the tensor `name`."""
        return ops.constant(self.weights[name], shared_memory=True)

    def apply_linear(self, states: ov.Node, name: str) -> ov.Node:
        product = ops.matmul(states, self.create_constant(f"{name}.weight"), False, True)
        return ops.add(product, self.weights[f"{name}.bias"][None, None])

    def apply_layer_norm(self, states: ov.Node, name: str) -> ov.Node:
        normalized = ops.mvn(states, ops.constant([-1]), True, self.epsilon, "inside_sqrt")
        scaled = ops.multiply(normalized, self.create_constant(f"{name}.weight"))
        return ops.add(scaled, self.create_constant(f"{name}.bias"))

    def split_heads(self, states: ov.Node) -> ov.Node:
        """Reshape `states` to (sequence, head, token, head dimension)."""
        shape = [0, 0, self.head_count, self.hidden_size // self.head_count]
        return ops.transpose(ops.reshape(states, shape, True), [0, 2, 1, 3])

    def apply_output_layers(self, states: ov.Node, attended: ov.Node, layer: str) -> ov.Node:
        """Apply the attention output projection and the feed-forward block of `layer`."""
        attended = ops.reshape(
            ops.transpose(attended, [0, 2, 1, 3]), [0, 0, self.hidden_size], True
        )
        attended = self.apply_linear(attended, f"{layer}.attention.output.dense")
        states = self.apply_layer_norm(
            ops.add(attended, states), f"{layer}.attention.output.LayerNorm"
        )
        expanded = ops.gelu(self.apply_linear(states, f"{layer}.intermediate.dense"), "erf")
        projected = self.apply_linear(expanded, f"{layer}.output.dense")
        return self.apply_layer_norm(ops.add(projected, states), f"{layer}.output.LayerNorm")


def build_bi_encoder_graph(checkpoint: Checkpoint, weights: ModelWeights) -> ov.Model:
    """Build a graph that maps token ids and positions to token states. It supports no padding."""
    config = checkpoint.config
    head_count = config.get("num_attention_heads") or config["n_heads"]
    builder = LayerBuilder(weights, head_count, config.get("layer_norm_eps", 1e-12))
    token_ids = ops.parameter([-1, -1], np.int32)
    positions = ops.parameter([-1], np.int32)
    position_table = weights["embeddings.position_embeddings.weight"][checkpoint.position_offset :]
    if (token_types := weights.get("embeddings.token_type_embeddings.weight")) is not None:
        position_table = position_table + token_types[0]
    states = ops.add(
        ops.gather(builder.create_constant("embeddings.word_embeddings.weight"), token_ids, 0),
        ops.gather(ops.constant(position_table), positions, 0),
    )
    states = builder.apply_layer_norm(states, "embeddings.LayerNorm")

    attention_bias = None
    if (bucket_biases := weights.get("encoder.relative_attention_bias.weight")) is not None:
        bias_table = ops.constant(
            _compute_relative_bias(bucket_biases, checkpoint.max_sequence_length)
        )
        attention_bias = ops.gather(ops.gather(bias_table, positions, 2), positions, 3)

    for layer_index in range(config.get("num_hidden_layers") or config["n_layers"]):
        layer = f"encoder.layer.{layer_index}"
        query, key, value = (
            builder.split_heads(
                builder.apply_linear(states, f"{layer}.attention.self.{projection}")
            )
            for projection in ("query", "key", "value")
        )
        attended = ops.scaled_dot_product_attention(query, key, value, attention_bias)
        states = builder.apply_output_layers(states, attended, layer)
    return ov.Model([states], [token_ids, positions])


def _compute_relative_bias(
    bucket_biases: NDArray[np.float32], max_length: int
) -> NDArray[np.float32]:
    """Return MPNet's attention bias per head and token pair.

    Each distance below 8 has a separate bucket. Buckets are logarithmic from there to 128.
    """
    offset = np.arange(max_length)[None, :] - np.arange(max_length)[:, None]
    distance = np.abs(offset)
    log_bucket = 8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(int)
    bucket = np.where(distance < 8, distance, np.minimum(log_bucket, 15)) + 16 * (offset > 0)
    return np.ascontiguousarray(bucket_biases[bucket].transpose(2, 0, 1)[None])
