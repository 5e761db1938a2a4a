"""Each API over loopback HTTP."""

import asyncio
import time
import traceback
from dataclasses import replace
from email.utils import formatdate

import pytest
from support.chat_servers import ChatServer, Fail, Say

from corrigo.core.context import RunContext, entered
from corrigo.core.errors import ModelError, UsageError
from corrigo.models.chat import Request, calling, chat_model, connections

KEY = "secret-key-0123456789"
SCHEMA = {
    "title": "An invoice!",
    "type": "object",
    "properties": {"total": {"type": "number", "minimum": 0}, "note": {"type": "string", "maxLength": 9}},
    "required": ["total"],
}
each_api = pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
keyed = pytest.mark.parametrize("provider", ["openai", "anthropic"])


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(calling, "FIRST_WAIT", 0.001)


def chat(provider, server, **settings):
    return chat_model(f"{provider}:m", base_url=server.url, api_key=KEY, **settings)


@each_api
def test_a_reply_and_its_usage(provider):
    context = RunContext()
    with ChatServer(Say("Bonjour à tous", input_tokens=11)) as server, entered(context):
        reply = chat(provider, server).ask("Hello \ud83d", system="Be French.")
    assert (reply.text, reply.stop, reply.model) == ("Bonjour à tous", "end", f"{provider}:m")
    assert (context.usage.model_calls, context.usage.input_tokens, context.usage.output_tokens) == (1, 11, 4)
    assert server.prompts == ["Be French.\n\nHello ?"]


@pytest.mark.parametrize(
    ("provider", "fields"),
    [("openai", set()), ("ollama", {"stream", "truncate", "shift"}), ("anthropic", {"max_tokens"})],
)
def test_no_field_is_sent_that_the_user_did_not_set(provider, fields):
    with ChatServer("ok") as server:
        chat(provider, server).ask("Hi")
    assert server.requests[0].body.keys() == {"model", "messages"} | fields
    assert "x-stainless-os" not in server.requests[0].headers


@pytest.mark.parametrize(("field", "requests"), [("max_tokens", 2), ("max_completion_tokens", 3)])
def test_options_and_the_length_limit_are_sent_as_the_server_takes_them(field, requests):
    with ChatServer("ok", limit_field=field) as server:
        model = chat("openai", server, max_tokens=50, options={"temperature": 0})
        assert [model.ask("Hi").text for _ in range(2)] == ["ok", "ok"]
    assert server.requests[-1].body | {"messages": 0} == {"model": "m", "messages": 0, field: 50, "temperature": 0}
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("url", "field"), [(None, "max_completion_tokens"), ("https://api.deepseek.com/v1", "max_tokens")]
)
def test_a_server_that_ignores_the_other_field_gets_its_own_first(url, field):
    (model,) = chat_model("openai:m", base_url=url).models
    assert model.body(Request([], max_tokens=5)).keys() == {"model", "messages", field}


@pytest.mark.parametrize(("max_tokens", "least"), [(None, 450), (64_000, 1800)])
def test_anthropic_has_as_long_as_its_sdk_expects_a_reply_to_take(max_tokens, least):
    (model,) = chat_model("anthropic:m").models
    assert model.seconds(Request([], max_tokens=max_tokens)) >= least


def test_an_effort_does_not_displace_the_schema():
    with ChatServer("ok") as server:
        chat("anthropic", server, options={"output_config": {"effort": "low"}}).ask("Hi", schema=SCHEMA)
    assert server.requests[0].body["output_config"].keys() == {"effort", "format"}


@pytest.mark.parametrize(
    ("provider", "say", "stop", "text"),
    [
        ("openai", Say("{", "length"), "length", "{"),
        ("openai", Say(None, "length"), "length", ""),
        ("openai", Say("{", "content_filter"), "refusal", "{"),
        ("openai", Say(None, refusal="No."), "refusal", "No."),
        ("openai", Say("{", "abort"), "error", "{"),
        ("anthropic", Say("{", "max_tokens"), "length", "{"),
        ("anthropic", Say("{", "model_context_window_exceeded"), "length", "{"),
        ("anthropic", Say("a", "stop_sequence"), "end", "a"),
        ("anthropic", Say(None, refusal="No."), "refusal", "No."),
        ("anthropic", Say("{}", "schema_enforcement_failed"), "error", ""),
    ],
)
def test_stop_reasons(provider, say, stop, text):
    with ChatServer(say) as server:
        reply = chat(provider, server).ask("Hi")
    assert (reply.stop, reply.text) == (stop, text)


@pytest.mark.parametrize(("provider", "field"), [("openai", "response_format"), ("anthropic", "output_config")])
def test_structured_output_is_accepted_at_the_first_try(provider, field):
    with ChatServer("{}") as server:
        chat(provider, server).ask("Hi", schema=SCHEMA)
    assert ["json_schema" in str(seen.body[field]) for seen in server.requests] == [True]


def test_a_schema_outside_the_subset_asks_for_plain_json():
    with ChatServer("{}") as server:
        chat("openai", server).ask("Give JSON", schema={"type": "object"})
        chat("openai", server).ask("Give data", schema={"type": "object"})
    assert [seen.body.get("response_format") for seen in server.requests] == [{"type": "json_object"}, None]


def test_a_server_without_structured_output_is_asked_without_it_from_then_on():
    with ChatServer(Fail(400, "response_format is not supported"), "{}") as server:
        model = chat("openai", server)
        assert [model.ask("Hi", schema=SCHEMA).text for _ in range(2)] == ["{}", "{}"]
    assert ["response_format" in seen.body for seen in server.requests] == [True, False, False]


@each_api
@pytest.mark.parametrize("headers", [{"retry-after-ms": "120", "retry-after": "60"}, {"retry-after": "0.12"}])
def test_a_rate_limit_is_waited_out_and_counted(provider, headers):
    context, times = RunContext(), []
    limit = Fail(429, "Slow down.", "rate_limit_error", "rate_limit_exceeded", headers)
    script = [lambda _, entry=entry: times.append(time.monotonic()) or entry for entry in (limit, "ok")]
    with ChatServer(*script) as server, entered(context):
        assert chat(provider, server).ask("Hi").text == "ok"
    assert times[1] - times[0] >= 0.11
    assert context.usage.model_calls == 2


@pytest.mark.parametrize(
    ("provider", "fail", "requests", "words"),
    [
        ("openai", Fail(429, "Out.", "insufficient_quota", "credit_balance_exhausted"), 1, "quota .* is spent"),
        ("anthropic", Fail(429, "enforced_spend_limit_reached", "rate_limit_error"), 1, "quota .* is spent"),
        ("anthropic", Fail(402, "Pay.", "billing_error"), 1, "quota .* is spent"),
        ("openai", Fail(429, headers={"retry-after": "3600"}), 1, "rate limit"),
        ("openai", Fail(429, headers={"retry-after": formatdate(4e9, usegmt=True)}), 1, "rate limit"),
        ("openai", Fail(429), 7, "rate limit"),
        ("openai", Fail(401), 1, "Set OPENAI_API_KEY"),
        ("anthropic", Fail(401), 1, "Set ANTHROPIC_API_KEY"),
        ("anthropic", Fail(404), 1, "Check the model's name"),
        ("ollama", Fail(404), 1, "ollama pull m"),
        ("anthropic", Fail(529, "Overloaded", "overloaded_error"), 4, "HTTP 529: Overloaded"),
        ("openai", Fail(502, body="<h1>Bad\n\x1b[2Jgateway</h1>"), 4, r"<h1>Bad \[2Jgateway"),
        ("openai", Fail(503, headers={"x-should-retry": "false"}), 1, "HTTP 503"),
        ("openai", Fail(400, "Unsupported value: 'temperature'"), 1, "temperature"),
        ("openai", Fail(400, "Too much.", "exceed_context_size_error"), 1, "too long"),
        ("openai", Fail(500, "the request exceeds the available context size", "server_error"), 1, "too long"),
        ("anthropic", Fail(400, "prompt is too long: 300000 tokens"), 1, "too long"),
        ("openai", Fail(200, body="<html>"), 1, "not a chat reply"),
        ("openai", Fail(200, body='{"choices": []}'), 1, "not a chat reply"),
        ("anthropic", Fail(200, body="[]"), 1, "not a chat reply"),
        ("openai", Fail(200, "Upstream died."), 3, "Upstream died"),
    ],
)
def test_errors_say_what_to_do_and_are_retried_only_where_that_helps(provider, fail, requests, words):
    with ChatServer(fail) as server, pytest.raises(ModelError, match=words):
        chat(provider, server).ask("Hi")
    assert len(server.requests) == requests


@each_api
def test_a_slow_server_times_out(provider):
    with ChatServer(Say("late", delay=2)) as server, pytest.raises(ModelError, match=r"within 0\.05 s"):
        chat(provider, server, timeout=0.05).ask("Hi")


@each_api
def test_a_dead_server_is_named(provider):
    with ChatServer("") as server:
        model = chat(provider, server)
    with pytest.raises(ModelError, match=r"Cannot reach .* at http://127\.0\.0\.1:\d+\. "):
        model.ask("Hi")


@each_api
def test_a_key_that_the_server_quotes_is_not_repeated(provider):
    with ChatServer(Fail(401, f"Incorrect key: {KEY}")) as server, pytest.raises(ModelError) as caught:
        chat(provider, server).ask("Hi")
    assert KEY not in "".join(traceback.format_exception(caught.value)) + repr(chat(provider, server))


@keyed
def test_a_missing_key_names_its_variable_before_any_request(provider, monkeypatch):
    with ChatServer("ok") as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
        with pytest.raises(UsageError, match=f"Set {provider.upper()}_API_KEY"):
            chat_model([lambda prompt: "ok", f"{provider}:m"]).ask("Hi")
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"{KEY}\n")
        chat_model(f"{provider}:m").ask("Hi")
    assert [KEY in str(seen.headers) for seen in server.requests] == [True]


def test_a_compatible_server_needs_no_key():
    with ChatServer("ok") as server:
        assert chat_model("openai:m", base_url=server.url).ask("Hi").text == "ok"


def test_ollama_follows_its_own_variable_and_sees_nothing_of_openais(monkeypatch):
    with ChatServer("ok") as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://").removesuffix("/v1"))
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_ORG_ID", KEY)
        chat_model("ollama:llama3:8b").ask("Hi")
    assert server.requests[0].body["model"] == "llama3:8b"
    assert KEY not in str(server.requests[0].headers)


def test_a_base_url_and_key_stay_with_the_first_provider(monkeypatch):
    with ChatServer(Fail(401)) as first, ChatServer("ok") as second:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", second.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "another-key")
        reply = chat_model("openai:a, anthropic:b", base_url=first.url, api_key=KEY).ask("Hi")
    assert (reply.model, len(first.requests), second.requests[0].headers["authorization"]) == (
        "anthropic:b",
        1,
        "Bearer another-key",
    )


@pytest.mark.parametrize("provider", ["gemini", "openai"])
@pytest.mark.parametrize("text", ["The quick brown fox, 12 of them. " * 600, "请从这份发票中提取金额" * 900])
def test_a_silently_cut_prompt_is_an_error(provider, text):
    context = RunContext()
    with ChatServer(Say("ok", input_tokens=2050), Say("ok", input_tokens=6000)) as server, entered(context):
        with pytest.raises(ModelError, match="cut the prompt: it read 2,050 tokens"):
            chat(provider, server).ask(text)
        assert chat(provider, server).ask(text).text == "ok"
    assert context.usage.input_tokens == 8050


@each_api
def test_one_model_serves_one_event_loop_after_another(provider, caplog):
    with ChatServer("ok") as server:
        model = chat(provider, server)
        assert [asyncio.run(model.aask("Hi")).text for _ in range(2)] + [model.ask("Hi").text] == ["ok"] * 3
    assert not caplog.records


def test_calls_at_once_are_limited():
    async def many(model):
        await asyncio.gather(*(model.aask(f"Hi {n}") for n in range(9)))

    with ChatServer(Say("ok", delay=0.1)) as server:
        asyncio.run(many(chat("openai", server, max_concurrency=3)))
    assert (len(server.requests), server.most_at_once) == (9, 3)


def test_a_base_url_must_be_a_web_address_without_a_password():
    with pytest.raises(UsageError, match="not a web address"):
        chat_model("openai:m", base_url="my server")
    with ChatServer("") as server, pytest.raises(UsageError, match="Set OPENAI_API_KEY instead") as caught:
        chat_model("openai:m", base_url=server.url.replace("//", "//user:hunter2@"))
    assert "hunter2" not in str(caught.value)


@each_api
def test_an_answer_past_the_limits_is_not_read_to_its_end(provider, monkeypatch):
    monkeypatch.setattr(connections, "BODY_SIZE", replace(connections.BODY_SIZE, most=3_000_000))
    with ChatServer("a" * 2_000_001, "a" * 3_000_001) as server:
        model = chat_model(f"{provider}:m", base_url=server.url, api_key="key")
        for complaint in ("2,000,000 characters", "3,000,000 bytes"):
            with pytest.raises(ModelError, match=complaint):
                model.ask("Hello")
    assert len(server.requests) == 2
