"""DeBERTa-v3 with LoRA adapters on its upper layers, written for training on a CPU.

transformers' own forward pass projects all 512 relative positions in every layer of every batch,
which costs as much as a batch of short answers does.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ssr_ingest.embeddings.cross_encoder.positions import compute_position_indexes
from ssr_ingest.embeddings.cross_encoder.vectors import ABSTENTION_CLASSES, LEVEL_COUNT

# Float32 is faster on a processor that lacks bf16 products.
DTYPE = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class LoraLinear(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, rank: int) -> None:
        super().__init__()
        self.name, self.rank = name, rank
        self.weight, self.bias = (weights[f"{name}.{p}"].to(DTYPE) for p in ("weight", "bias"))
        if rank:
            outputs, inputs = self.weight.shape
            self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        flat = states.flatten(0, -2).to(DTYPE)
        result = functional.linear(flat, self.weight, self.bias)
        if self.rank:
            narrow = flat @ self.down.to(DTYPE).T
            result = result.addmm_(narrow, self.up.to(DTYPE).T)
        return result.view(*states.shape[:-1], -1)


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, heads: int, rank: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.attended, self.expand, self.project = (
            LoraLinear(weights, f"{name}.{part}", rank)
            for part in (
                "attention.self.query_proj",
                "attention.self.key_proj",
                "attention.self.value_proj",
                "attention.output.dense",
                "intermediate.dense",
                "output.dense",
            )
        )
        self.norms = [
            _create_layer_norm(weights, f"{name}.{part}") for part in ("attention.output", "output")
        ]

    def forward(self, states: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
        batch, length, width = states.shape

        def split_heads(values: Tensor) -> Tensor:
            """Heads first, so that one product serves the whole batch's positions."""
            return values.view(*values.shape[:-1], self.heads, -1).movedim(-2, 0).contiguous()

        def score_positions(values: Tensor, table: Tensor) -> Tensor:
            scores = (values.flatten(1, 2) @ table.mT).view(self.heads, batch, -1)
            # Reading each row one position further left turns offsets into token pairs.
            return scores[..., length - 1 : -1].unflatten(-1, (length, -1))[..., :length]

        scale, narrow = (3 * width / self.heads) ** -0.5, states.to(DTYPE)
        query, key = split_heads(self.query(narrow) * scale), split_heads(self.key(narrow))
        scores = query @ key.mT + padding
        scores += score_positions(query, split_heads(self.key(positions)))
        scores += score_positions(key, split_heads(self.query(positions.flip(0)) * scale)).mT
        mixed = scores.softmax(-1) @ split_heads(self.value(narrow))
        states = self.norms[0](states + self.attended(mixed.movedim(0, -2).flatten(-2)))
        return self.norms[1](states + self.project(functional.gelu(self.expand(states))))


class LoraDeberta(nn.Module):
    def __init__(self, directory: Path, tuned_layers: int, rank: int) -> None:
        super().__init__()
        config = json.loads((directory / "config.json").read_bytes())
        stored = load_file(directory / "model.safetensors")
        weights = {name.removeprefix("deberta."): value for name, value in stored.items()}
        self.words = weights["embeddings.word_embeddings.weight"]
        self.norm = _create_layer_norm(weights, "embeddings")
        self.positions = _create_layer_norm(weights, "encoder")(
            weights["encoder.rel_embeddings.weight"].float()
        )
        count, heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.layers = nn.ModuleList(
            Layer(
                weights,
                f"encoder.layer.{index}",
                heads,
                rank if index >= count - tuned_layers else 0,
            )
            for index in range(count)
        )
        self.head = nn.Linear(config["hidden_size"], LEVEL_COUNT + len(ABSTENTION_CLASSES))
        nn.init.zeros_(self.head.weight)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Scores for the five levels, then for the abstention classes."""
        states = self.norm(self.words[ids].float())
        positions = self.positions[compute_position_indexes(ids.shape[1])].to(DTYPE)
        padding = torch.where(mask, 0, -1e4).to(DTYPE)[:, None]
        for layer in self.layers:
            states = layer(states, positions, padding)
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(states[:, 0] + mean)

    def export_adapter(self) -> dict[str, Tensor]:
        """Return the trained parameters, under the base model's parameter names."""
        tensors = {"head.weight": self.head.weight, "head.bias": self.head.bias}
        for module in self.modules():
            if isinstance(module, LoraLinear) and module.rank:
                tensors |= {f"{module.name}.down": module.down, f"{module.name}.up": module.up}
        return {name: value.detach().clone() for name, value in tensors.items()}


def _create_layer_norm(weights: dict[str, Tensor], name: str):
    weight, bias = (weights[f"{name}.LayerNorm.{part}"].float() for part in ("weight", "bias"))
    return lambda states: functional.layer_norm(states, weight.shape, weight, bias, 1e-7)
