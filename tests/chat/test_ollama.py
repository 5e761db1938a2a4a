"""Ollama's addresses, options and limits. test_real_ollama.py has what needs the real server."""

import asyncio
import json
from pathlib import Path

import pytest
import typer
from support.chat_servers import ChatServer, Fail, Say
from support.cli import corrigo

from corrigo.cli import app
from corrigo.models.chat import chat_model
from corrigo.models.chat.protocol import PromptTooLong


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        (":11434", "http://127.0.0.1:11434"),
        (":66000", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:80/", "http://127.0.0.1:80"),
        ("::", "http://[::1]:11434"),
        ("[::]:1234", "http://[::1]:1234"),
        ("fd00::7", "http://[fd00::7]:11434"),
        ("ollama.com", "https://ollama.com:443"),
        (' "gpu.test" ', "http://gpu.test:11434"),
        ("gpu.test/ollama", "http://gpu.test:11434/ollama"),
        ("http://gpu.test", "http://gpu.test:80"),
        ("https://gpu.test/ollama/v1/", "https://gpu.test:443/ollama"),
    ],
)
def test_the_host_is_read_as_ollamas_own_client_reads_it(host, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert chat_model("ollama:m").models[0].url() == url


def test_options_may_have_openais_names_or_ollamas():
    options = {"temperature": 0, "stop": "END", "reasoning_effort": "none", "keep_alive": "1h", "options": {"top_k": 5}}
    with ChatServer("ok") as server:
        chat_model("ollama:m", base_url=server.url, options=options, max_tokens=9).ask("Hi")
    body = server.requests[0].body
    assert body["options"] == {"num_predict": 9, "temperature": 0, "stop": ["END"], "top_k": 5}
    assert (body["think"], body["keep_alive"], body["truncate"], body["shift"]) == (False, "1h", False, False)


class Loaded(ChatServer):
    """It also says with which context the model is loaded, and the longest that the model has."""

    longest = 131_072

    def about(self, path):
        if path == "/api/show":
            about = {"general.architecture": "llama", "llama.context_length": self.longest}
            return 200, {}, json.dumps({"model_info": about})
        return 200, {}, json.dumps({"models": [{"name": "m:latest", "context_length": self.contexts[-1]}]})

    @property
    def contexts(self):
        return [seen.body.get("options", {}).get("num_ctx", 4096) for seen in self.requests]


TOO_LONG = Fail(400, "the input length exceeds the context length")


@pytest.mark.parametrize(("longest", "contexts"), [(131_072, [4096, 8192, 16384, 32768]), (6000, [4096, 6000])])
def test_the_context_grows_only_so_far(longest, contexts):
    with Loaded(TOO_LONG) as server, pytest.raises(PromptTooLong, match="OLLAMA_CONTEXT_LENGTH"):
        server.longest = longest
        chat_model("ollama:m", base_url=server.url).ask("Hi")
    assert server.contexts == contexts


@pytest.mark.parametrize(
    "first",
    [TOO_LONG, Say("x" * 288, "length", input_tokens=4000), Say("cut", input_tokens=4096)],
    ids=["refused", "no room to reply", "cut by an old server"],
)
def test_a_context_that_was_too_short_is_widened_once_for_all(first):
    with Loaded(first, "whole") as server:
        assert [chat_model("ollama:m", base_url=server.url).ask("Hi").text for _ in range(2)] == ["whole"] * 2
    assert server.contexts == [4096, 8192, 8192]


def test_a_context_that_the_memory_cannot_hold_is_given_up():
    with Loaded(TOO_LONG, Fail(500, "model requires more system memory (9 GiB) than is available"), "ok") as server:
        model = chat_model("ollama:m", base_url=server.url)
        with pytest.raises(PromptTooLong, match="memory for a context of 8,192"):
            model.ask("Long")
        assert model.ask("Short").text == "ok"
    assert server.contexts == [4096, 8192, 4096]


def test_a_model_that_will_not_stop_does_not_get_ever_more_room():
    def fill(prompt):
        return Say("abc" * (server.contexts[-1] - 100), "length", input_tokens=100)

    with Loaded(fill) as server:
        assert chat_model("ollama:m", base_url=server.url).ask("Hi").stop == "length"
    assert server.contexts == [4096, 8192]


@pytest.mark.parametrize("tokens", [2050, 4096])
def test_a_cut_on_ollamas_other_route_is_seen_in_text_of_few_words(tokens):
    choice = {"message": {"content": "{}"}, "finish_reason": "stop"}
    answer = {"choices": [choice], "usage": {"prompt_tokens": tokens}, "system_fingerprint": "fp_ollama"}
    with ChatServer(Fail(200, body=json.dumps(answer))) as server, pytest.raises(PromptTooLong, match="ollama:m"):
        chat_model("openai:m", base_url=server.url).ask("4000123456 " * 500)


@pytest.mark.parametrize(("parallel", "settings", "most"), [("", {}, 1), ("2", {}, 2), ("", {"max_concurrency": 3}, 3)])
def test_all_who_use_a_server_take_turns(parallel, settings, most, monkeypatch):
    async def many():
        await asyncio.gather(*(chat_model("ollama:m", base_url=server.url, **settings).aask("Hi") for _ in range(6)))

    monkeypatch.setenv("OLLAMA_NUM_PARALLEL", parallel)
    with ChatServer(Say("ok", delay=0.05)) as server:
        asyncio.run(many())
    assert (len(server.requests), server.most_at_once <= most, server.most_at_once > 1) == (6, True, most > 1)


def test_every_command_with_a_model_has_its_timeout_and_concurrency():
    commands = typer.main.get_command(app.build()).commands.values()
    flags = [{flag for parameter in command.params for flag in parameter.opts} for command in commands]
    with_model = [own for own in flags if "--model" in own]
    assert len(with_model) >= 10
    assert all({"--timeout", "--max-concurrency"} <= own for own in with_model)


@pytest.mark.parametrize(
    "line",
    [
        "extract notes.md -c contract.yaml",
        "ask When? -s notes.md",
        "write Dams -s notes.md",
        "enhance report.md -s notes.md",
        "fix report.md -s notes.md",
        "datamodel table.csv",
    ],
)
def test_the_timeout_reaches_the_model(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text("When did the dam open? Dams are old. The dam opened in 1961.")
    Path("report.md").write_text("# Dam\n\nThe dam won a prize for its design.")
    Path("contract.yaml").write_text("outputs:\n  vendor: string\n")
    Path("table.csv").write_text("id,name\n1,Ann\n2,Bo\n")
    with ChatServer(Say("late", delay=2)) as server:
        result = corrigo(*line.split(), "--model", "ollama:m", "--base-url", server.url, "--timeout", 0.02)
    assert "within 0.02 s" in " ".join((result.out + result.err).split())
