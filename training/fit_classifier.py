"""Fits the sentence classifier, and writes it into the package. It needs numpy only, and a few minutes of one core.

    fit_classifier.py DATA_FOLDER

DATA_FOLDER holds `grounding/` and `worthiness/`, of which no dev set is read. A word's vector is a fitted projection
of the verifier's own embedding of it, so a verb that no row has is still known for one.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from sentence_rows import Row, Rows

from corrigo.documents.classifier import CASES, CLASSES, ENDINGS, MARKERS, UNKNOWN, WEIGHTS, encode, tokens, windows
from corrigo.models.hub import download
from corrigo.models.nli.convert import DEFAULT

SEED = 0
WORDS = 16_000
"""The commonest, which cover nearly all verbs."""
COMPONENTS, WIDTH, FILTERS = 384, 40, 128
PASSES, BATCH, RATE, DECAY = 12, 64, 3e-3, 0.05
WORD_DROPOUT, DROPOUT, SMOOTHING = 0.04, 0.25, 0.01

random = np.random.default_rng(SEED)


def embeddings(own: str) -> tuple[list[str], np.ndarray]:
    """The vocabulary, and the main components of the verifier's embedding of each word."""
    pieces = json.loads(download(DEFAULT, None, "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    rows: dict[str, int] = {}
    for row, (piece, _) in enumerate(pieces):
        word = piece.removeprefix("▁").lower()
        if word.isascii() and (word.isalpha() if piece.startswith("▁") else len(word) == 1 and not word.isalnum()):
            rows.setdefault(word, row)
    needed = sorted({token.lower() for token in tokens(own) if not token[0].isdigit()})
    words = list(dict.fromkeys([*MARKERS, *list(rows)[:WORDS], *needed]))
    with safe_open(download(DEFAULT, None, "model.safetensors"), "numpy") as file:
        table = file.get_tensor("deberta.embeddings.word_embeddings.weight")
    vectors = table[[rows.get(word, 0) for word in words]].astype(np.float32)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -COMPONENTS:]
    lacking = [number for number, word in enumerate(words) if word not in rows]
    vectors[lacking] = random.normal(size=(len(lacking), COMPONENTS))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[UNKNOWN] = 0
    return words, vectors


def initial() -> dict[str, np.ndarray]:
    layers = {"first": (3 * WIDTH, FILTERS), "second": (3 * FILTERS, FILTERS), "last": (FILTERS, len(CLASSES))}
    weights = {name: random.normal(size=shape) / np.sqrt(shape[0]) for name, shape in layers.items()}
    weights |= {f"{name}_bias": np.zeros(shape[1]) for name, shape in layers.items()}
    weights["projection"] = random.normal(size=(COMPONENTS, WIDTH)) * 0.2
    weights["shapes"] = np.zeros((len(ENDINGS) * CASES, WIDTH))
    return {name: array.astype(np.float32) for name, array in weights.items()}


def batches(rows: list[Row], vocabulary: dict[str, int]) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Words, shapes and classes. The rows of a batch are of nearly one length, and padded with -1."""
    coded = [(*encode(row.text, row.role, vocabulary), CLASSES.index(row.label)) for row in rows]
    coded.sort(key=lambda row: len(row[0]) + 4 * random.random())
    found = []
    for start in random.permutation(range(0, len(coded), BATCH)):
        words, shapes, classes = zip(*coded[start : start + BATCH], strict=True)
        longest = max(map(len, words))
        padded = [np.array([row + [-1] * (longest - len(row)) for row in part]) for part in (words, shapes)]
        found.append((*padded, np.array(classes)))
    return found


def _kept(shape: tuple[int, ...]) -> np.ndarray:
    return (random.random(shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)


def _flat(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1])


def gradients(weights, vectors, words, shapes, classes) -> tuple[float, dict[str, np.ndarray]]:
    """The loss of `Classifier.chances` on a batch, with dropout, and its gradient for each weight."""
    real = (words >= 0)[..., None]
    forgotten = (random.random(words.shape) < WORD_DROPOUT) & (words >= len(MARKERS))
    inputs = vectors[np.where(forgotten, UNKNOWN, words)]
    inputs *= _kept(inputs.shape)
    states = ((_flat(inputs) @ weights["projection"]).reshape(*words.shape, -1) + weights["shapes"][shapes]) * real
    trail = []
    for layer in ("first", "second"):
        wide = _flat(windows(states))
        states = np.maximum(wide @ weights[layer] + weights[f"{layer}_bias"], 0).reshape(*words.shape, -1) * real
        trail.append((layer, wide, states))
    kept = _kept((len(words), FILTERS))
    pooled = states.max(1) * kept
    scores = pooled @ weights["last"] + weights["last_bias"]
    logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    wanted = np.eye(len(CLASSES), dtype=np.float32)[classes] * (1 - SMOOTHING) + SMOOTHING / len(CLASSES)

    error = (np.exp(logs) - wanted) / len(words)
    found = {"last": pooled.T @ error, "last_bias": error.sum(0)}
    back = np.zeros_like(states)
    np.put_along_axis(back, states.argmax(1)[:, None], (error @ weights["last"].T * kept)[:, None], 1)
    for layer, wide, states in reversed(trail):
        error = _flat(back * (states > 0))
        found |= {layer: wide.T @ error, f"{layer}_bias": error.sum(0)}
        left, back, right = np.split((error @ weights[layer].T).reshape(*words.shape, -1), 3, axis=2)
        back[:, :-1] += left[:, 1:]
        back[:, 1:] += right[:, :-1]
    error = _flat(back * real)
    found["projection"] = _flat(inputs).T @ error
    found["shapes"] = np.eye(len(weights["shapes"]), dtype=np.float32)[shapes.ravel()].T @ error
    return float(-(logs * wanted).sum(1).mean()), found


def fit(rows: Rows, words: list[str], vectors: np.ndarray) -> dict[str, np.ndarray]:
    """AdamW, with a rate that falls to nothing."""
    vocabulary = {word: number for number, word in enumerate(words)}
    weights = initial()
    means, squares = ({name: np.zeros_like(array) for name, array in weights.items()} for _ in range(2))
    step = 0
    for number in range(PASSES):
        losses, todo = [], batches(rows.one_pass(), vocabulary)
        for done, batch in enumerate(todo):
            loss, found = gradients(weights, vectors, *batch)
            losses.append(loss)
            step += 1
            rate = RATE * (1 - (number + done / len(todo)) / PASSES)
            for name, gradient in found.items():
                means[name] += 0.1 * (gradient - means[name])
                squares[name] += 0.01 * (gradient**2 - squares[name])
                change = means[name] / (1 - 0.9**step) / (np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8)
                weights[name] -= rate * (change + DECAY * weights[name])
        print(f"pass {number + 1}: loss {np.mean(losses):.3f}", flush=True)
    return weights


def save(weights: dict[str, np.ndarray], words: list[str], vectors: np.ndarray) -> None:
    table = vectors @ weights.pop("projection")
    scale = np.abs(table).max(0) / np.iinfo(np.int8).max
    tensors = {name: array.astype(np.float16) for name, array in weights.items()}
    tensors |= {"words": np.round(table / scale).astype(np.int8), "scale": scale}
    save_file(tensors | {"vocabulary": np.frombuffer("\n".join(words).encode(), np.uint8)}, WEIGHTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    rows = Rows(parser.parse_args().data, SEED)
    words, vectors = embeddings(rows.words())
    save(fit(rows, words, vectors), words, vectors)


if __name__ == "__main__":
    main()
