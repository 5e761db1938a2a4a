"""The default model's tokenizer, ready in a fifth of the time that the library takes to index its vocabulary.

That index is a quarter of a short command's time. A dict does as well here, since words come one by one and repeat.
The library still normalizes the text, and the tests hold both to the same ids.
"""

import json
import math
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

_PIECES, _SCORES = "pieces.json", "scores.npy"
_WORD_START = "▁"
_UNKNOWN_PENALTY = 10.0
"""SentencePiece's own: a character that no piece has scores this much under the rarest piece."""
_LONGEST_WORD = 20_000
"""In characters. This is already more tokens than the model reads."""
_WORDS_KEPT = 50_000


def prepare(folder: Path) -> None:
    """Write the vocabulary of the folder's `tokenizer.json` in a form that loads fast."""
    spec = json.loads((folder / "tokenizer.json").read_bytes())
    pieces, scores = zip(*spec["model"]["vocab"], strict=True)
    unknown, table = spec["model"]["unk_id"], np.array(scores, np.float64)
    table[unknown] = table.min() - _UNKNOWN_PENALTY
    np.save(folder / _SCORES, table)
    steps = {step: spec[step] for step in ("normalizer", "pre_tokenizer")}
    prepared = {"pieces": " ".join(pieces), "longest": max(map(len, pieces)), "unknown": unknown, "steps": steps}
    (folder / _PIECES).write_text(json.dumps(prepared, ensure_ascii=False), "utf-8")


def is_prepared(folder: Path) -> bool:
    return (folder / _PIECES).exists()


class Unigram:
    def __init__(self, folder: Path) -> None:
        prepared = json.loads((folder / _PIECES).read_bytes())
        self._scores: list[float] = np.load(folder / _SCORES).tolist()
        # No piece holds a space, since that is what the start of a word stands for.
        self._ids = dict(zip(prepared["pieces"].split(" "), range(len(self._scores)), strict=True))
        self._unknown: int = prepared["unknown"]
        self._longest: int = prepared["longest"]
        self.frame = [self._ids["[CLS]"], self._ids["[SEP]"]]
        self._to_bytes = _byte_tokenizer(prepared["steps"])
        self.encode = lru_cache(_WORDS_KEPT)(self._encode)

    def _encode(self, word: str) -> list[int]:
        """A normalized word may be several, as "½" or one with a no-break space is."""
        normalized = bytes(self._to_bytes.encode(word[:_LONGEST_WORD], add_special_tokens=False).ids).decode()
        return [id for part in normalized.split(_WORD_START)[1:] for id in self._best_split(_WORD_START + part)]

    def _best_split(self, text: str) -> list[int]:
        """Viterbi's search. For each place, `best` has the top score up to there, with its last piece and its start."""
        best = [(0.0, 0, 0)] + [(-math.inf, 0, 0)] * len(text)
        for start in range(len(text)):
            for end in range(start + 1, min(start + self._longest, len(text)) + 1):
                id = self._ids.get(text[start:end], self._unknown if end == start + 1 else None)
                if id is not None and (score := best[start][0] + self._scores[id]) > best[end][0]:
                    best[end] = score, id, start
        backwards: list[int] = []
        place = len(text)
        while place:
            _, id, place = best[place]
            # Unknown characters in a row make one token.
            if id != self._unknown or backwards[-1:] != [id]:
                backwards.append(id)
        return backwards[::-1]


def _byte_tokenizer(steps: dict[str, Any]) -> Any:
    """One whose ids are the bytes of the normalized text, which the library gives out in no other way."""
    from tokenizers import Tokenizer

    # A byte's name scores under its own letters, so that it never matches as text.
    names = [f"<0x{byte:02X}>" for byte in range(128, 256)] + ["<unknown>"]
    vocabulary = [[chr(byte), 0.0] for byte in range(128)] + [[name, -1.0] for name in names]
    model = {"type": "Unigram", "vocab": vocabulary, "unk_id": 256, "byte_fallback": True}
    return Tokenizer.from_str(json.dumps({"version": "1.0", "model": model, **steps})).compile()
