"""The two models for languages other than English: one finds the evidence, and one reads the claim against it."""

import json
import math
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corrigo.core.errors import ModelError
from corrigo.models.embeddings import Embedder
from corrigo.models.hub import download
from corrigo.models.loading import Loader
from corrigo.models.nli.convert import tensor_reader

VERIFIER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7@b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
LANGUAGES = frozenset(
    "ar bg bn de el en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta th tr uk ur vi zh".split()  # noqa: SIM905
)
"""Those that its makers fitted it or tested it on."""

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_FOLDER = f"{ENCODER.replace('/', '--')}-{_REVISION[:12]}"


def _convert(folder: Path) -> None:
    """From the weights, as the verifier is, and in 8 bits."""
    from safetensors import SafetensorError

    config = json.loads(download(ENCODER, _REVISION, "config.json").read_bytes())
    shutil.copyfile(download(ENCODER, _REVISION, "tokenizer.json"), folder / "tokenizer.json")
    weights = download(ENCODER, _REVISION, "model.safetensors")
    try:
        _write_bert(folder / "model.onnx", config, tensor_reader(weights))
    except SafetensorError as error:
        raise ModelError(f"Cannot read the weights in {weights} ({error}). Delete or replace the file.") from error


def _write_bert(path: Path, config: dict[str, Any], tensor: Callable[[str], NDArray[Any]]) -> None:
    """A graph for one unpadded text, with the inputs and the output that `Embedder` expects."""
    from onnx import TensorProto

    from corrigo.models.nli.builder import RUNTIME, Builder

    b, heads = Builder(path), config["num_attention_heads"]
    scale = 1 / math.sqrt(config["hidden_size"] / heads)

    def linear(x: str, name: str) -> str:
        return b.block_linear(x, tensor(f"{name}.weight"), tensor(f"{name}.bias"))

    def norm(x: str, name: str) -> str:
        gain, shift = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")
        return b.op("LayerNormalization", x, gain, shift, epsilon=config["layer_norm_eps"])

    def by_head(x: str) -> str:
        return b.op("Transpose", b.op("Reshape", x, [0, heads, -1]), perm=[1, 0, 2])

    ids = b.op("Squeeze", "input_ids", [0])
    words = b.op("Gather", tensor("embeddings.word_embeddings.weight").astype(np.float16), ids)
    places = tensor("embeddings.position_embeddings.weight") + tensor("embeddings.token_type_embeddings.weight")[0]
    x = b.op("Add", b.op("Cast", words, to=TensorProto.FLOAT), b.op("Slice", places, [0], b.op("Shape", ids)))
    x = norm(x, "embeddings")
    for number in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{number}"
        q, k, v = (by_head(linear(x, f"{name}.attention.self.{part}")) for part in ("query", "key", "value"))
        attention = b.op("Softmax", b.op("FusedMatMul", q, k, transB=1, alpha=scale, domain=RUNTIME))
        mixed = b.op("Reshape", b.op("Transpose", b.op("MatMul", attention, v), perm=[1, 0, 2]), [0, -1])
        x = norm(b.op("Add", linear(mixed, f"{name}.attention.output.dense"), x), f"{name}.attention.output")
        inner = b.op("Gelu", linear(x, f"{name}.intermediate.dense"))
        x = norm(b.op("Add", linear(inner, f"{name}.output.dense"), x), f"{name}.output")
    inputs = ("input_ids", "attention_mask", "token_type_ids")
    b.save({name: [1, "length"] for name in inputs}, {"last_hidden_state": b.op("Unsqueeze", x, [0])})


ENCODER_LOADER = Loader(_FOLDER, _convert, Embedder)
