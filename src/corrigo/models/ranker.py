"""How well a passage answers a question, by a small cross-encoder that was trained on web searches."""

import math
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from corrigo.models.hub import download
from corrigo.models.loading import Loader
from corrigo.models.runtime import session, tokenizer

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
FOLDER = f"{REPOSITORY.replace('/', '--')}-{REVISION[:12]}"

_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-12
_QUESTION_TOKENS, _PASSAGE_TOKENS = 64, 256
"""Cost grows with length, and the model was trained on short questions and single paragraphs."""


class Ranker:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizer(folder / "tokenizer.json")
        self._start, self._separator = self._tokenizer.encode("").ids
        self._session = session(folder / "model.onnx")

    def score(self, question: str, passage: str) -> float:
        """From about -11 for a passage on something else to about 10 for a plain answer."""
        first = [self._start, *self._encode(question)[-_QUESTION_TOKENS:], self._separator]
        second = [*self._encode(passage)[:_PASSAGE_TOKENS], self._separator]
        inputs = {"ids": [*first, *second], "sides": [0] * len(first) + [1] * len(second)}
        inputs["places"] = [*range(len(first) + len(second))]
        return float(self._session.run(None, {name: np.array(inputs[name], np.int64) for name in inputs})[0].item())

    def _encode(self, text: str) -> list[int]:
        clean = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(clean, add_special_tokens=False, encode_special_tokens=True).ids)


def _convert(folder: Path) -> None:
    from safetensors.numpy import load_file

    shutil.copyfile(download(REPOSITORY, REVISION, "tokenizer.json"), folder / "tokenizer.json")
    _write_graph(folder / "model.onnx", load_file(download(REPOSITORY, REVISION, "model.safetensors")).__getitem__)


def _write_graph(path: Path, tensor: Callable[[str], Any]) -> None:
    """BERT with one score for one unpadded pair, written straight from its weights as the verifier's graph is."""
    from corrigo.models.nli.builder import RUNTIME, Builder

    b = Builder(path)

    def pair(name: str) -> tuple[Any, Any]:
        return tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def added(x: str, y: str, name: str) -> str:
        return b.op("LayerNormalization", b.op("Add", x, y), *pair(f"{name}.LayerNorm"), epsilon=_EPSILON)

    def by_head(x: str, name: str) -> str:
        return b.op("Transpose", b.op("Reshape", b.row_linear(x, *pair(name)), [0, _HEADS, -1]), perm=[1, 0, 2])

    tables = {"ids": "word", "sides": "token_type", "places": "position"}
    ids, sides, places = (
        b.op("Gather", tensor(f"bert.embeddings.{t}_embeddings.weight"), i) for i, t in tables.items()
    )
    x = added(b.op("Add", ids, sides), places, "bert.embeddings")
    scale = 1 / math.sqrt(len(tensor("bert.pooler.dense.bias")) / _HEADS)
    for number in range(_LAYERS):
        name = f"bert.encoder.layer.{number}"
        keys, values = by_head(x, f"{name}.attention.self.key"), by_head(x, f"{name}.attention.self.value")
        if number == _LAYERS - 1:
            x = b.op("Slice", x, [0], [1], [0])  # The score is read from the first token alone.
        queries = by_head(x, f"{name}.attention.self.query")
        attention = b.op("Softmax", b.op("FusedMatMul", queries, keys, transB=1, alpha=scale, domain=RUNTIME))
        mixed = b.op("Reshape", b.op("Transpose", b.op("MatMul", attention, values), perm=[1, 0, 2]), [0, -1])
        x = added(x, b.row_linear(mixed, *pair(f"{name}.attention.output.dense")), f"{name}.attention.output")
        wide = b.op("Gelu", b.row_linear(x, *pair(f"{name}.intermediate.dense")))
        x = added(x, b.row_linear(wide, *pair(f"{name}.output.dense")), f"{name}.output")
    pooled = b.op("Tanh", b.float_linear(x, *pair("bert.pooler.dense")))
    b.save({name: ["length"] for name in tables}, {"score": b.float_linear(pooled, *pair("classifier"))})


LOADER = Loader(FOLDER, _convert, Ranker)
