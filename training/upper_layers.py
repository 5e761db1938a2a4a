"""The model's upper layers in torch, with a low-rank adapter. `corrigo.models.nli.deberta` is the same network."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corrigo.models.nli.adapter import FIRST_LAYER

RANK = 16
_LOUD_COLUMNS, _LOUD_CHANNELS = 32, 16
_LEAST_SPREAD = 0.5
"""An adapter's inputs are divided by their size, since a few channels are hundreds of times the rest."""


class _EightBit:
    """A product with a fixed matrix in 8 bits, but for its loud columns and the input's loud channels.

    With VNNI this halves the time of a fit.
    """

    def __init__(self, weight: Tensor) -> None:
        self.floats = weight.T.contiguous()
        self.loud = weight.abs().amax(0).topk(_LOUD_COLUMNS).indices
        rest = weight.index_fill(1, self.loud, 0)
        self.scales = rest.abs().amax(1).clamp(min=1e-12) / 127
        self.packed = (rest / self.scales[:, None]).round().to(torch.int8).T

    def __call__(self, x: Tensor) -> Tensor:
        sizes = x.abs()
        loud = torch.cat([self.loud, sizes.amax(0).topk(_LOUD_CHANNELS).indices]).unique()
        scales = sizes.index_fill_(1, loud, 0).amax(1, keepdim=True).clamp(min=1e-20) / 127
        packed = torch.div(x, scales, out=sizes).index_fill_(1, loud, 0).round_().to(torch.int8)
        product = torch._int_mm(packed, self.packed).float().mul_(scales).mul_(self.scales)
        return product.addmm_(x[:, loud], self.floats[loud])


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context, x: Tensor, layer: "Linear") -> Tensor:
        context.layer = layer
        return layer.ahead(x).add_(layer.bias)

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.back(gradient), None


class Linear(nn.Module):
    def __init__(self, name: str, tensor: Callable[[str], Tensor], *, adapted: bool = True) -> None:
        super().__init__()
        self.name, self.adapted = name, adapted
        self.weight, self.bias = tensor(f"{name}.weight"), tensor(f"{name}.bias")
        self.ahead, self.back = _EightBit(self.weight), _EightBit(self.weight.T)
        if adapted:
            outputs, inputs = self.weight.shape
            self.down = nn.Parameter(torch.randn(RANK, inputs) / math.sqrt(inputs))
            self.up = nn.Parameter(torch.zeros(outputs, RANK))
            self.register_buffer("spread", torch.zeros(inputs))

    def forward(self, x: Tensor) -> Tensor:
        y = _Product.apply(x, self)
        if not self.adapted:
            return y
        if not self.spread.any():
            self.spread = x.detach().square().mean(0).sqrt().clamp(min=_LEAST_SPREAD)
        return y.addmm_(x @ (self.down / self.spread).T, self.up.T)


class Layer(nn.Module):
    """Takes the tokens of several pairs end to end."""

    def __init__(self, name: str, tensor: Callable[[str], Tensor], relative: Tensor, config: dict) -> None:
        super().__init__()
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        # Queries and keys also project the relative positions, so they stay as they are.
        self.query = Linear(f"{name}.attention.self.query_proj", tensor, adapted=False)
        self.key = Linear(f"{name}.attention.self.key_proj", tensor, adapted=False)
        self.value = Linear(f"{name}.attention.self.value_proj", tensor)
        self.mix = Linear(f"{name}.attention.output.dense", tensor)
        self.widen = Linear(f"{name}.intermediate.dense", tensor)
        self.narrow = Linear(f"{name}.output.dense", tensor)
        self.norms = [
            (tensor(f"{name}.{part}.LayerNorm.weight"), tensor(f"{name}.{part}.LayerNorm.bias"))
            for part in ("attention.output", "output")
        ]
        self.scale = 1 / math.sqrt(3 * config["hidden_size"] / self.heads)
        self.query_positions = self._by_head(relative @ self.query.weight.T + self.query.bias) * self.scale
        self.key_positions = self._by_head(relative @ self.key.weight.T + self.key.bias)

    def forward(self, x: Tensor, lengths: list[int], buckets: Tensor, *, first_tokens_only: bool) -> Tensor:
        keys, values = self.key(x).split(lengths), self.value(x).split(lengths)
        if first_tokens_only:
            x, lengths = torch.stack([pair[0] for pair in x.split(lengths)]), [1] * len(lengths)
        queries = (self.query(x) * self.scale).split(lengths)
        mixed = [self._attend(*map(self._by_head, pair), buckets) for pair in zip(queries, keys, values, strict=True)]
        x = self._norm(self.mix(torch.cat(mixed)) + x, 0)
        return self._norm(self.narrow(functional.gelu(self.widen(x))) + x, 1)

    def _attend(self, q: Tensor, k: Tensor, v: Tensor, buckets: Tensor) -> Tensor:
        buckets = buckets[: q.shape[1], : k.shape[1]]
        used = slice(int(buckets[0, -1]), int(buckets[-1, 0]) + 1)
        at = (buckets - used.start).expand(self.heads, -1, -1)
        by_query = (q @ self.key_positions[:, used].mT).gather(2, at)
        by_key = (self.query_positions[:, used] @ k.mT).gather(1, at)
        return (torch.baddbmm(by_query + by_key, q, k.mT).softmax(-1) @ v).transpose(0, 1).flatten(1)

    def _by_head(self, x: Tensor) -> Tensor:
        return x.unflatten(1, (self.heads, -1)).transpose(0, 1).contiguous()

    def _norm(self, x: Tensor, number: int) -> Tensor:
        return functional.layer_norm(x, x.shape[1:], *self.norms[number], self.epsilon)


class UpperLayers(nn.Module):
    def __init__(self, tensor: Callable[[str], Tensor], config: dict, buckets: np.ndarray) -> None:
        super().__init__()
        width, self.buckets = config["hidden_size"], torch.from_numpy(buckets)
        norm = (tensor(f"deberta.encoder.LayerNorm.{part}") for part in ("weight", "bias"))
        table = tensor("deberta.encoder.rel_embeddings.weight")
        relative = functional.layer_norm(table, [width], *norm, config["layer_norm_eps"])
        names = (f"deberta.encoder.layer.{number}" for number in range(FIRST_LAYER, config["num_hidden_layers"]))
        self.layers = nn.ModuleList(Layer(name, tensor, relative, config) for name in names)
        self.pooler = Linear("pooler.dense", tensor)
        self.classifier = tensor("classifier.weight"), tensor("classifier.bias")
        self.blame = nn.Linear(width, 1)
        """Not shipped. It makes the states tell which words are at fault, which the head then reads."""
        nn.init.zeros_(self.blame.weight)
        nn.init.constant_(self.blame.bias, -2)

    def forward(self, pairs: list[Tensor]) -> tuple[Tensor, tuple[Tensor, ...]]:
        """From each pair's states at the first adapted layer to its logits, and its tokens' blame."""
        x, lengths = torch.cat(pairs), [*map(len, pairs)]
        for layer in self.layers[:-1]:
            x = layer(x, lengths, self.buckets, first_tokens_only=False)
        first = self.layers[-1](x, lengths, self.buckets, first_tokens_only=True)
        logits = functional.linear(functional.gelu(self.pooler(first)), *self.classifier)
        return logits, self.blame(x / self.layers[-1].value.spread)[:, 0].split(lengths)

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        factors = {}
        for layer in self.modules():
            if isinstance(layer, Linear) and layer.adapted:
                factors[f"{layer.name}.weight.up"] = layer.up.half().numpy()
                factors[f"{layer.name}.weight.down"] = (layer.down / layer.spread).half().numpy()
        return factors
