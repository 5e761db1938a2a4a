"""Files that a disk, a copy or a kill has damaged never lead to a verdict."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support.cli import corrigo

from corrigo import ModelError
from corrigo.core.cache import open_cache
from corrigo.models import checksums, hub
from corrigo.models.loading import Loader
from corrigo.models.nli import convert, model

WEIGHTS = bytes(range(1, 256)) * 4000


def zero_some(file):
    """As a disk does it: the size and the date stay."""
    before = file.stat()
    with file.open("r+b") as content:
        content.seek(before.st_size * 2 // 3)
        content.write(bytes(100))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_weights(folder):
    (folder / "weights").write_bytes(WEIGHTS)


def offline(folder):
    raise ModelError("Could not download it.")


def loader(build=write_weights):
    return Loader("m", build, lambda folder: (folder / "weights").read_bytes())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CORRIGO_MODELS", str(tmp_path))
    return hub.prepared("m", write_weights)


@pytest.mark.parametrize("file", ["weights", checksums.MANIFEST])
@pytest.mark.parametrize("damage", [zero_some, lambda file: os.truncate(file, 10), lambda file: os.truncate(file, 0)])
def test_a_damaged_model_is_named_or_made_again(folder, file, damage, caplog):
    damage(folder / file)
    with pytest.raises(ModelError, match=f"{file} is damaged.*Could not download"):
        loader(offline).get()
    assert loader().get() == WEIGHTS == loader(offline).get()
    assert len(caplog.messages) == 1 and file in caplog.messages[0]


def test_a_model_that_changes_under_a_server_is_loaded_anew(folder):
    served = Loader("m", write_weights, lambda folder: folder / "weights")
    os.truncate(served.get(), 10)
    assert served.get().read_bytes() == WEIGHTS


def test_a_model_without_checksums_serves_offline_and_else_is_made_again_without_its_verdicts(folder):
    (folder / checksums.MANIFEST).unlink()
    open_cache().put("verdict", b"wrong")
    assert loader(offline).get() == WEIGHTS
    zero_some(folder / "weights")
    assert (loader().get(), open_cache().get("verdict")) == (WEIGHTS, None)


def test_a_damaged_download_is_told_by_its_name(tmp_path):
    for name in hashlib.sha256(WEIGHTS).hexdigest(), hashlib.sha1(b"blob 1020000\0" + WEIGHTS).hexdigest():
        (blob := tmp_path / name).write_bytes(WEIGHTS)
        assert checksums.is_sound_download(blob)
        zero_some(blob)
        assert not checksums.is_sound_download(blob)


def test_the_real_model_with_zeroed_weights_gives_one_line_and_no_verdict(tmp_path, monkeypatch):
    model.load()
    real = convert.converted()
    zero_some(shutil.copytree(real, tmp_path / "models" / real.name) / "model.weights")
    monkeypatch.setenv("CORRIGO_MODELS", str(tmp_path / "models"))
    (verifier, *_) = corrigo("doctor", "--format", "json").runs[0]["parts"]
    assert verifier["state"] == "broken" and "model.weights is damaged" in verifier["detail"]

    claims = " ".join(f"The dam had {n} workers in winter." for n in range(12))
    (tmp_path / "report.md").write_text("".join(f"# Part {n}\n\n{claims}\n\n" for n in range(5)))
    (tmp_path / "source.md").write_text("The dam is 90 metres tall.")
    command = [sys.executable, "-m", "corrigo", "check", "report.md", "-s", "source.md"]
    no_hub = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}
    result = subprocess.run(command, cwd=tmp_path, env=no_hub, capture_output=True, text=True)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert "model.weights is damaged" in result.stderr


@pytest.mark.parametrize(
    "value",
    [
        "CAST(replace(CAST(value AS TEXT), '0.9', '0.1') AS BLOB)",
        "substr(value, 1, 6)",
        "zeroblob(length(value))",
        "'text'",
        "NULL",
        "(SELECT value FROM entries WHERE key LIKE '%other')",
    ],
)
def test_a_damaged_cache_value_is_a_miss(value, corrigo_home):
    cache = open_cache()
    cache.put("risk", b"[0.9]")
    cache.put("other", b"[0.2]")
    with closing(sqlite3.connect(corrigo_home / "cache" / "cache.sqlite", isolation_level=None)) as db:
        db.execute(f"UPDATE entries SET value = {value} WHERE key LIKE '%risk'")
    assert (cache.get("risk"), cache.get("other")) == (None, b"[0.2]")
    cache.put("risk", b"[0.9]")
    assert cache.get("risk") == b"[0.9]"
