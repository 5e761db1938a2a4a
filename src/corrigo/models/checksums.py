"""Whether a model's files are as they were written. Damaged weights load without a word, and judge wrongly."""

import hashlib
import json
import re
from mmap import ACCESS_READ, mmap
from pathlib import Path

import xxhash

MANIFEST = "checksums.json"

_WINDOW = 1 << 25
"""How much of a file is mapped at a time. Mapping takes half the time of reading, and a window bounds the memory."""


def record(folder: Path) -> None:
    (folder / MANIFEST).write_text(json.dumps({file.name: _checksum(file) for file in sorted(folder.iterdir())}))


def are_recorded(folder: Path) -> bool:
    """Version 0.1.0 recorded none."""
    return (folder / MANIFEST).exists()


def damaged_file(folder: Path) -> str | None:
    """A file that has changed or gone. Every byte is read, since a disk's faults leave a file's date alone."""
    name = MANIFEST
    try:
        recorded: dict[str, str] = json.loads((folder / MANIFEST).read_bytes())
        if not isinstance(recorded, dict) or not recorded:
            return name
        for name, checksum in recorded.items():
            if _checksum(folder / name) != checksum:
                return name
    except (OSError, ValueError):
        return name
    return None


def stamp(folder: Path) -> list[tuple[int, int, int]]:
    """Changes when a file is written or replaced. Unlike a checksum, it is cheap enough to take before each use."""
    try:
        return sorted((each.st_ino, each.st_size, each.st_mtime_ns) for each in map(Path.stat, folder.iterdir()))
    except OSError:
        return []


def is_sound_download(file: Path) -> bool:
    """Hugging Face's cache links to a file named for its hash: SHA-256 or Git's. Without links, we cannot tell."""
    name = file.resolve().name
    if re.fullmatch("[0-9a-f]{64}", name):
        digest = hashlib.sha256()
    elif re.fullmatch("[0-9a-f]{40}", name):
        digest = hashlib.sha1(b"blob %d\0" % file.stat().st_size, usedforsecurity=False)
    else:
        return True
    with file.open("rb") as content:
        return hashlib.file_digest(content, lambda: digest).hexdigest() == name


def _checksum(file: Path) -> str:
    digest, size = xxhash.xxh3_64(), file.stat().st_size
    with file.open("rb") as content:
        for start in range(0, size, _WINDOW):
            with mmap(content.fileno(), min(_WINDOW, size - start), access=ACCESS_READ, offset=start) as window:
                digest.update(window)
    return digest.hexdigest()
