"""The real Ollama on loopback, with SmolLM2-135M-Instruct."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from support.programs import program, running

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONVERTER = Path(__file__).parents[2] / "benchmarks/contract_gguf.py"


def _gguf():
    from huggingface_hub import snapshot_download

    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "corrigo-ci/smollm2-135m.gguf"
    if not path.exists():
        folder = snapshot_download(MODEL, allow_patterns=["*.json", "merges.txt", "model.safetensors"])
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        subprocess.run([sys.executable, CONVERTER, folder, draft], check=True, capture_output=True)
        draft.replace(path)
    return path


class Ollama:
    def __init__(self, host):
        self.host = host

    def ask(self, path, **body):
        request = Request(f"http://{self.host}{path}", json.dumps(body).encode() if body else None)
        with build_opener(ProxyHandler({})).open(request) as response:
            return json.load(response)

    def model(self, name, template="", **parameters):
        """The small model under another name, with these parameters in its Modelfile."""
        self.ask("/api/create", model=name, template=template, parameters=parameters, stream=False, **{"from": "small"})
        return f"ollama:{name}"

    def context(self):
        return self.ask("/api/ps")["models"][0]["context_length"]


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    command, home = program("ollama"), tmp_path_factory.mktemp("ollama")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_NO_CLOUD": "1", "OLLAMA_HOST": "127.0.0.1:0"}
    # Threads that spin while they wait for each other crawl on a busy machine.
    (home / "Modelfile").write_text(f"FROM {_gguf()}\nPARAMETER temperature 0\nPARAMETER num_thread 1\n")
    with running([command, "serve"], r"Listening on (\S+)", env=environment, start_new_session=True) as server:
        try:
            environment["OLLAMA_HOST"] = server.match[1]
            subprocess.run([command, "create", "small"], env=environment, cwd=home, check=True, capture_output=True)
            yield Ollama(server.match[1])
        finally:
            # Each loaded model has a process of its own.
            os.killpg(server.pid, signal.SIGKILL)
