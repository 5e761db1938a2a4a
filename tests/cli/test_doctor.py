import json
import os
import re
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from support.cli import corrigo

from corrigo.core import extras
from corrigo.service.doctor import KEYS

OFFLINE = """
import os, sys
from corrigo.cli import app

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(9)

sys.addaudithook(refuse)
common = ["-s", "dam.md", "--no-cache", "--no-store", "--format", "json"]
app.run(["check", "report.md", *common])
app.run(["ask", "When did the Harlow Dam open?", "--strategy", "semantic", *common])
"""


def doctor(*arguments):
    result = corrigo("doctor", "--format", "json", *arguments)
    return result.code, {part["name"]: part for part in json.loads(result.out)["parts"]}


@pytest.fixture
def no_models(monkeypatch, tmp_path):
    monkeypatch.setenv("CORRIGO_MODELS", str(tmp_path / "models"))


def test_a_new_machine_lacks_its_models_which_is_no_fault(no_models, tmp_path):
    code, parts = doctor()
    states = [parts[name]["state"] for name in ("verifier", "embeddings", "chat", "cache", "store")]
    assert (code, states) == (0, ["missing", "missing", "off", "ready", "ready"])
    assert "corrigo doctor --download" in parts["verifier"]["detail"]
    assert not (tmp_path / "models").exists()


def test_after_download_a_check_and_a_semantic_gate_open_no_connection(tmp_path):
    assert doctor("--download")[0] == 0
    _, parts = doctor()
    assert [parts[name]["state"] for name in ("verifier", "embeddings", "ranker")] == ["ready"] * 3

    (tmp_path / "dam.md").write_text("The Harlow Dam opened in 1961.")
    (tmp_path / "report.md").write_text("The Harlow Dam opened in 1971.")
    # The models' folder is all that another machine is given.
    (user := tmp_path / "user").mkdir()
    bare = {name: value for name, value in os.environ.items() if name.startswith(("CORRIGO_", "PATH", "SYSTEM", "LD_"))}
    bare["HOME"] = str(user)
    done = subprocess.run([sys.executable, "-c", OFFLINE], cwd=tmp_path, env=bare, capture_output=True, check=True)
    checked, asked = map(json.loads, done.stdout.splitlines())
    assert checked["rounds"][0]["claims"][0]["verdict"] == "contradicted"
    assert (asked["status"], asked["rounds"][0]["details"]["strategy"]) == ("passed", "semantic")
    # Python's hook cannot see ONNX Runtime's telemetry, but that would have left its queue and a device id here.
    assert list(user.iterdir()) == []


def test_each_fault_is_named_and_hides_no_other(no_models, corrigo_home, tmp_path):
    (corrigo_home / "cache").mkdir()
    for path in corrigo_home / "cache" / "cache.sqlite", tmp_path / "runs.db":
        path.write_text("This is no database. " * 50)
    code, parts = doctor("--store", tmp_path / "runs.db", "--model", "openai:x", "--verifier", tmp_path)
    broken = {name: part["detail"] for name, part in parts.items() if part["state"] == "broken"}
    assert (code, list(broken)) == (1, ["verifier", "chat", "cache", "store"])
    assert "config.json" in broken["verifier"] and "OPENAI_API_KEY" in broken["chat"] and "runs.db" in broken["store"]


def test_what_is_turned_off_is_not_made(no_models, corrigo_home):
    _, parts = doctor("--no-store", "--no-cache")
    assert (parts["store"]["state"], parts["cache"]["state"], [*corrigo_home.iterdir()]) == ("off", "off", [])


@pytest.mark.parametrize("format", ["text", "json"])
def test_keys_are_named_and_never_shown(format, no_models, monkeypatch, tmp_path):
    for name in KEYS:
        monkeypatch.setenv(name, "hunter2")
    store = f"postgresql://me:hunter2@/runs?host={tmp_path}"
    result = corrigo("doctor", "--format", format, "--model", "openai:x", "--store", store)
    assert "hunter2" not in result.out + result.err
    assert all(re.search(rf"{name}\W+(state\W+)?present", result.out) for name in KEYS)


def test_doctor_knows_every_key_that_the_source_reads():
    source = "".join(path.read_text("utf-8") for path in Path(extras.__file__).parents[1].rglob("*.py"))
    assert set(re.findall(r'"([A-Z_]+_(?:API_KEY|TOKEN|TOKEN_BEDROCK))"', source)) == set(KEYS)


def test_a_missing_extra_gets_a_line_for_this_python_that_does_not_ask_an_index_for_corrigo(no_models, monkeypatch):
    monkeypatch.setitem(sys.modules, "temporalio", None)
    monkeypatch.setattr(
        metadata, "version", lambda name, real=metadata.version: "0.1" if "temp" in name else real(name)
    )
    result, part = corrigo("worker"), doctor()[1]["temporal"]
    line = result.err.partition("Run: ")[2].strip()
    assert (result.code, part["state"], part["detail"]) == (2, "missing", f"Run: {line}")
    assert sys.executable in line and shlex.split(line)[-1].startswith("temporalio>=") and "corrigo[" not in line
