"""What each provider does in its own way: its routes, its credentials and its errors."""

import json
import traceback

import anthropic
import openai
import pytest
from support.chat_servers import ChatServer, Fail, Say

from corrigo import contract
from corrigo.core.errors import ModelError, UsageError
from corrigo.models.chat import calling, chat_model
from corrigo.models.chat.protocol import PromptTooLong
from corrigo.testing import ScriptedModel

KEY = "secret-key-0123456789"
SCHEMA = {"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}
CLAUDE = "us.anthropic.claude-haiku-4-5-20251001-v1:0"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(calling, "FIRST_WAIT", 0.001)
    monkeypatch.setenv("AWS_REGION", "eu-west-1")


def root(server):
    return server.url.removesuffix("/v1")


def chat(provider, server, **settings):
    url = root(server) + {"openai": "/v1", "gemini": "/v1beta/openai/"}.get(provider, "")
    return chat_model(f"{provider}:m", base_url=url, api_key=KEY, **settings)


def raw(status, body, **headers):
    return Fail(status, body=json.dumps(body), headers={name.replace("_", "-"): one for name, one in headers.items()})


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_the_query_of_a_base_url_stays_a_query(provider):
    with ChatServer("ok") as server:
        reply = chat_model(f"{provider}:m", base_url=f"{server.url}?api-version=X&team=a+b", api_key=KEY).ask("Hi")
    assert (reply.text, server.requests[0].query) == ("ok", {"api-version": "X", "team": "a b"})


@pytest.mark.parametrize(
    ("address", "path", "header"),
    [
        ("/", "/openai/v1", "authorization"),
        ("/openai/v1/", "/openai/v1", "authorization"),
        ("?api-version=2024-10-21", "/openai/deployments/m", "api-key"),
        ("/openai/deployments/d/chat/completions?api-version=2024-10-21", "/openai/deployments/d", "api-key"),
        ("/openai/deployments/d/responses?api-version=2024-10-21", "/openai/deployments/d", "api-key"),
        ("/openai/responses?api-version=2025-04-01-preview", "/openai/deployments/m", "api-key"),
        ("/openai/v1/responses?api-version=preview", "/openai/v1", "authorization"),
        ("/models/chat/completions?api-version=2024-05-01-preview", "/openai/v1", "authorization"),
        ("/models", "/openai/v1", "authorization"),
    ],
)
def test_azure_takes_each_address_that_its_portal_shows(address, path, header, monkeypatch):
    with ChatServer("{}") as server:
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", root(server) + address)
        monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_ORG_ID", "not-for-azure")
        assert chat_model("azure:m").ask("Hi", schema=SCHEMA).text == "{}"
    (seen,) = server.requests
    assert (seen.path, KEY in seen.headers[header]) == (f"{path}/chat/completions", True)
    assert "not-for-azure" not in str(seen.headers)
    assert seen.query.get("api-version", "").startswith("20") == ("deployments" in path)


def test_an_old_version_of_azure_gets_the_old_length_field():
    with ChatServer("ok", limit_field="max_tokens") as server:
        assert chat("azure", server, max_tokens=9).ask("Hi").text == "ok"
    assert server.requests[-1].body["max_tokens"] == 9


def test_bedrock_takes_an_api_key_or_signs_with_aws_credentials(monkeypatch):
    with ChatServer("{}") as server:
        chat_model(f"bedrock:{CLAUDE}", base_url=root(server), api_key=KEY).ask("Hi", schema=SCHEMA)
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", KEY)
        chat_model(f"bedrock:{CLAUDE}", base_url=root(server)).ask("Hi")
    keyed, signed = server.requests
    assert (keyed.path, keyed.headers["authorization"]) == (f"/model/{CLAUDE}/invoke", f"Bearer {KEY}")
    assert "output_config" in keyed.body
    assert "/eu-west-1/bedrock/aws4_request" in signed.headers["authorization"]


@pytest.mark.parametrize(
    ("model", "variables", "advice"),
    [
        ("azure:m", {"AZURE_OPENAI_API_KEY": KEY}, "Set AZURE_OPENAI_ENDPOINT"),
        (
            "azure:m",
            {"AZURE_OPENAI_API_KEY": KEY, "AZURE_OPENAI_ENDPOINT": "https://a.test/anthropic/v1/messages"},
            "Name it anthropic:m",
        ),
        ("azure:m", {}, "Set AZURE_OPENAI_API_KEY"),
        ("gemini:m", {"OPENAI_API_KEY": KEY}, "Set GEMINI_API_KEY"),
        ("bedrock:m", {}, "no AWS credentials"),
        ("bedrock:m", {"AWS_PROFILE": "nobody"}, "Check AWS_PROFILE"),
        ("bedrock:m", {"AWS_REGION": ""}, "Set AWS_REGION"),
    ],
)
def test_a_missing_setting_is_named_before_any_call(model, variables, advice, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=advice):
        chat_model(model).check_keys()


CLIENTS = {
    "OpenAI": lambda kind, url: kind(base_url=f"{url}/v1", api_key=KEY),
    "AzureOpenAI": lambda kind, url: kind(azure_endpoint=url, azure_ad_token_provider=lambda: KEY, api_version="1"),
    "Anthropic": lambda kind, url: kind(base_url=url, api_key=KEY),
    "AnthropicBedrock": lambda kind, url: kind(base_url=url, api_key=KEY),
}


@pytest.mark.parametrize("prefix", ["", "Async"])
@pytest.mark.parametrize(
    ("name", "provider"),
    [("OpenAI", "openai"), ("AzureOpenAI", "azure"), ("Anthropic", "anthropic"), ("AnthropicBedrock", "bedrock")],
)
def test_a_users_own_client_is_called_with_its_settings_and_our_retries(name, provider, prefix):
    kind = getattr(openai if "OpenAI" in name else anthropic, prefix + name)
    with ChatServer("{}", Fail(503, headers={"retry-after": "0"})) as server:
        client = CLIENTS[name](kind, root(server)).with_options(default_headers={"X-Team": "a"})
        model = chat_model("m-v1:0", client=client, max_retries=1)
        reply = model.ask("Hi", schema=SCHEMA)
        with pytest.raises(ModelError, match="HTTP 503"):
            model.ask("Hi")
    first = server.requests[0]
    assert (reply.text, reply.model, len(server.requests)) == ("{}", f"{provider}:m-v1:0", 3)
    assert (first.headers["x-team"], KEY in str(first.headers), "json_schema" in str(first.body)) == ("a", True, True)


def test_a_clients_key_is_not_repeated_and_its_timeout_holds():
    with ChatServer(Fail(401, f"Not {KEY}"), Say("late", delay=1)) as server:
        client = openai.OpenAI(base_url=server.url, api_key=KEY)
        with pytest.raises(ModelError, match="client's credentials") as caught:
            chat_model("m", client=client).ask("Hi")
        with pytest.raises(ModelError, match="client's timeout"):
            chat_model("m", client=client.with_options(timeout=0.2), max_retries=0).ask("Hi")
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_clients_own_error_is_the_cause():
    with ChatServer("ok") as server, pytest.raises(ModelError, match="client of azure:m raised ValueError") as caught:
        client = openai.AzureOpenAI(azure_endpoint=root(server), azure_ad_token_provider=lambda: "", api_version="1")
        chat_model("m", client=client).ask("Hi")
    assert "azure_ad_token_provider" in str(caught.value.__cause__)


def test_a_client_in_the_wrong_place_is_explained():
    with ChatServer("") as server:
        client = openai.OpenAI(base_url=server.url, api_key=KEY)
    for model, settings, advice in [
        (client, {}, "client=client"),
        ("m", {"client": client, "api_key": KEY}, "Pass either"),
        ("anthropic:m", {"client": client}, "None of the models"),
        ("m", {"client": object()}, "no client that we know"),
    ]:
        with pytest.raises(UsageError, match=advice):
            chat_model(model, **settings)


@pytest.mark.parametrize(
    "choice",
    [
        {"error": {"code": 502, "message": "Provider returned error"}, "message": {"content": "Half"}},
        {"finish_reason": "error", "message": {"content": "Half"}},
    ],
)
def test_a_providers_error_behind_openrouter_goes_to_the_fallback(choice):
    with ChatServer(raw(200, {"choices": [choice]})) as server:
        assert chat_model([chat("openai", server), ScriptedModel("Whole")]).ask("Hi").text == "Whole"


GEMINI_LIMIT = {"code": 429, "message": "You exceeded your current quota.", "details": [{"retryDelay": "0.01s"}]}


def gemini_limit(*periods):
    violations = [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"} for period in periods]
    return raw(429, [{"error": GEMINI_LIMIT | {"details": [{"violations": violations}, {"retryDelay": "0.01s"}]}}])


@pytest.mark.parametrize(
    ("provider", "fail"),
    [
        ("gemini", gemini_limit("Minute")),
        ("openai", Fail(429, "Rate limit exceeded: free-models-per-min. Add credit for 1000 requests per day.")),
        ("openai", Fail(429, "Rate limit reached on tokens per day (TPD).", headers={"retry-after": "0"})),
        ("openai", raw(402, {"error": {"code": 402, "message": "In-flight budget."}}, retry_after="0")),
        ("openai", raw(200, {"error": {"code": 429, "message": "Rate limited upstream."}})),
        ("gemini", raw(429, [{"error": GEMINI_LIMIT}])),
        ("bedrock", Fail(429, "Too many tokens, please wait before trying again.")),
    ],
)
def test_a_limit_that_passes_is_waited_out(provider, fail):
    with ChatServer(fail, fail, fail, fail, "ok") as server:
        assert chat(provider, server).ask("Hi").text == "ok"


FLAGGED = {"reasons": ["violence"], "flagged_input": "My context window", "provider_name": "OpenAI"}


@pytest.mark.parametrize(
    ("provider", "fail"),
    [
        ("openai", raw(403, {"error": {"code": 403, "message": "Your input was flagged", "metadata": FLAGGED}})),
        ("azure", Fail(400, "The response was filtered.", code="content_filter")),
        ("anthropic", Fail(400, "Output blocked by content filtering policy", "invalid_request_error")),
        ("gemini", raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]})),
        ("gemini", raw(200, {"choices": [{"finish_reason": "stop", "index": 0}]})),
    ],
)
def test_a_filter_is_a_refusal(provider, fail):
    with ChatServer(fail) as server:
        assert (chat(provider, server).ask("Hi").stop, len(server.requests)) == ("refusal", 1)


def test_gemini_that_thought_until_the_limit_is_cut_off_and_its_thinking_is_counted():
    usage = {"prompt_tokens": 9, "completion_tokens": 0, "total_tokens": 109}
    with ChatServer(raw(200, {"choices": [{"finish_reason": "length"}], "usage": usage})) as server:
        reply = chat("gemini", server).ask("Hi")
    assert (reply.stop, reply.output_tokens) == ("length", 100)


@pytest.mark.parametrize(
    ("provider", "fail", "kind", "words"),
    [
        ("openai", Fail(429, "Request too large for m on tokens per min.", "tokens"), PromptTooLong, "too long"),
        ("gemini", Fail(400, "The input token count (9) exceeds the maximum (8)."), PromptTooLong, r"400: The input"),
        ("bedrock", Fail(400, "Input is too long for requested model."), PromptTooLong, "too long"),
        ("anthropic", Fail(400, "You have reached your specified API usage limits."), ModelError, "quota .* spent"),
        ("openai", raw(402, {"error": {"code": 402, "message": "Insufficient credits"}}), ModelError, "quota .* spent"),
        ("gemini", gemini_limit("Minute", "Day"), ModelError, "quota .* spent"),
        ("openai", Fail(429, "Rate limit exceeded: free-models-per-day."), ModelError, "quota .* spent"),
        ("bedrock", Fail(429, "Too many tokens per day, please wait."), ModelError, "quota .* spent"),
        ("gemini", Fail(400, "API key not valid. Please pass a valid API key."), ModelError, "Set GEMINI_API_KEY"),
        (
            "openai",
            raw(422, {"detail": [{"msg": "Odd", "input": "my usage limit"}]}),
            ModelError,
            "refused the request",
        ),
    ],
)
def test_an_error_that_no_wait_mends_is_named_and_not_retried(provider, fail, kind, words):
    with ChatServer(fail) as server, pytest.raises(kind, match=words):
        chat(provider, server).ask("Hi")
    assert len(server.requests) == 1


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama", "azure"])
@pytest.mark.parametrize("echo", ["No route /x?code=Zz9%2bQq%2FWw77%3D&k=Zz9", "Zz9+Qq/Ww77=", "Zz9%2BQq/Ww77="])
def test_a_key_in_the_query_is_not_repeated(provider, echo):
    with ChatServer(Fail(404, f"{echo} for 2024-10-21")) as server, pytest.raises(ModelError) as caught:
        base = server.url if provider == "openai" else root(server)
        url = f"{base}?api-version=2024-10-21&code=Zz9%2BQq%2FWw77%3D&k=Zz9"
        chat_model(f"{provider}:m", base_url=url, api_key=KEY).ask("Hi")
    assert "Zz9" not in str(caught.value) and "[key]" in str(caught.value) and "2024-10-21" in str(caught.value)


def test_a_key_in_a_clients_query_is_not_repeated():
    with ChatServer(Fail(401, "Not query-secret")) as server, pytest.raises(ModelError, match=r"Not \[key\]"):
        client = openai.OpenAI(base_url=server.url, api_key=KEY, default_query={"code": "query-secret"})
        chat_model("m", client=client).ask("Hi")


def test_a_stopped_ollama_is_told_how_to_start():
    with ChatServer("") as server:
        model = chat("ollama", server)
    with pytest.raises(ModelError, match="ollama serve"):
        model.ask("Hi")


@pytest.mark.parametrize(
    ("fail", "reason"),
    [
        (Fail(400, "It triggered the policy.", code="content_filter"), "It triggered the policy."),
        (raw(200, {"choices": [{"finish_reason": "content_filter: RECITATION"}]}), "RECITATION"),
        (raw(200, {"choices": [{"finish_reason": "stop", "message": {"refusal": "I cannot."}}]}), "I cannot."),
    ],
)
def test_a_refusal_gives_the_providers_reason(fail, reason):
    with ChatServer(fail) as server:
        run = contract({"outputs": {"vendor": "string"}}, model=chat("openai", server)).run("A bill from Initech.")
    assert run.status == "failed" and reason in run.final.findings[0].message


def test_a_fallback_that_answers_is_mentioned_with_the_reason(caplog):
    with ChatServer(Fail(401, f"Bad {KEY}")) as server:
        assert chat_model([chat("openai", server), ScriptedModel("Whole")]).ask("Hi").text == "Whole"
    (told,) = [record.getMessage() for record in caplog.records if record.name == "corrigo"]
    assert "openai:m refused the key" in told and "answered instead" in told and KEY not in told
