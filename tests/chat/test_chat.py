"""Functions and LangChain models, fallbacks and budgets."""

from functools import partial

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from pydantic import Field
from support.chat_servers import ChatServer, Fail, Say

from corrigo import Finding, Loop
from corrigo.core.errors import ModelError, UsageError
from corrigo.models.chat import Reply, chat_model
from corrigo.store.store import Store
from corrigo.testing import ScriptedModel


def never_content(model, max_repairs=5):
    async def again(draft, findings, history):
        return (await model.aask(f"Round {len(history)}")).text

    return Loop([lambda draft: [Finding("no", "No.")]], repair=again, max_repairs=max_repairs).run("start")


def test_a_function_gets_the_prompt_or_the_messages():
    async def roles(messages):
        return [message["role"] for message in messages]

    assert chat_model(str.upper).ask("b", system="a").text == "A\n\nB"
    assert chat_model(roles).ask("b", system="a").text == '["system", "user"]'


def test_a_function_that_fails_is_a_model_error_with_its_cause():
    with pytest.raises(ModelError, match="ZeroDivisionError") as caught:
        chat_model(lambda prompt: 1 / 0).ask("Hi")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(UsageError, match="returned a bytes"):
        chat_model(str.encode).ask("Hi")


def test_a_langchain_model_keeps_its_stop_reason_and_usage():
    message = AIMessage(
        [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "Half an"}],
        response_metadata={"stop_reason": "max_tokens"},
        usage_metadata={"input_tokens": 5, "output_tokens": 2, "total_tokens": 7},
    )
    reply = chat_model(GenericFakeChatModel(messages=iter([message]))).ask("Hi", system="Be brief.")
    assert (reply.text, reply.stop, reply.input_tokens, reply.output_tokens) == ("Half an", "length", 5, 2)


def test_fallbacks_go_in_order_and_a_run_does_not_return_to_a_failed_model():
    down, up = ScriptedModel(ModelError("Down.")), ScriptedModel("a", "b")
    run = never_content(chat_model([down, up, ScriptedModel()]), max_repairs=2)
    assert (len(down.requests), len(up.requests), run.usage.model_calls) == (1, 2, 3)


def test_when_all_models_fail_each_is_heard():
    with pytest.raises(ModelError, match=r"- One\.\n- Two\."):
        chat_model([ScriptedModel(ModelError("One.")), ScriptedModel(ModelError("Two."))]).ask("Hi")


def test_the_call_budget_counts_retries_and_is_per_run():
    with ChatServer("a", Fail(500, headers={"retry-after": "0"})) as server:
        model = chat_model("openai:m", base_url=server.url, call_budget=3)
        runs = [never_content(model), never_content(model)]
    assert [(run.status, run.reason, run.usage.model_calls) for run in runs] == [("failed", "halted", 3)] * 2
    assert len(server.requests) == 6
    assert "budget of 3 model calls" in runs[0].message


def test_the_token_budget_shortens_the_last_reply_and_then_stops():
    model = ScriptedModel(*(Reply(text, input_tokens=10, output_tokens=40) for text in "abc"))
    run = never_content(chat_model(model, token_budget=100))
    assert (run.reason, [request.max_tokens for request in model.requests]) == ("halted", [98, 48])


def test_joining_models_keeps_their_limits():
    assert chat_model([chat_model(str.upper, call_budget=2), str.lower]).call_budget == 2


@pytest.mark.parametrize("model", ["gpt-5", "bard:pro", "openai:", "", [], None, 7])
def test_what_is_not_a_model_is_refused(model):
    with pytest.raises(UsageError, match="model"):
        chat_model(model)


@pytest.mark.parametrize("setting", [{"timeout": 0}, {"max_concurrency": 0}, {"call_budget": -1}, {"max_tokens": "9"}])
def test_bad_limits_are_refused(setting):
    with pytest.raises(UsageError, match=next(iter(setting))):
        chat_model(str.upper, **setting)


def test_a_script_that_runs_out_says_so():
    model = chat_model(ScriptedModel({"a": 1}))
    assert model.ask("Hi").text == '{"a": 1}'
    with pytest.raises(UsageError, match="this is call 2"):
        model.ask("Hi")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>a</think>\nb", "b"),
        ("<Thinking>a</Thinking><think>c</think> b", "b"),
        ("a\n</think>\n\nb", "b"),
        ("<think>never done", ""),
        ('{"tag": "<think>x</think>"}', '{"tag": "<think>x</think>"}'),
    ],
)
def test_the_answer_is_what_follows_the_reasoning(text, answer):
    assert Reply(text).answer == answer


def test_a_resumed_run_repeats_no_call(tmp_path):
    model = ScriptedModel(Reply("a", output_tokens=7), ModelError("Down."), "b")
    chat = chat_model(model)

    async def produce(given):
        return (await chat.aask("First")).text + (await chat.aask("Second")).text

    loop = Loop([lambda draft: []], produce=produce)
    with Store(tmp_path / "runs.db") as store:
        with pytest.raises(ModelError) as caught:
            loop.run("x", store=store)
        run = loop.resume(caught.value.run.id, store=store)
    assert (run.value, run.usage.output_tokens, model.prompts) == ("ab", 7, ["First", "Second", "Second"])


def test_each_request_has_a_span_without_its_text(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    with ChatServer(Fail(500, headers={"retry-after": "0"}), "SECRET") as server:
        chat_model("openai:m", base_url=server.url).ask("SECRET")
    failed, answered = [span for span in exporter.get_finished_spans() if span.name == "chat m"]
    assert (failed.attributes["error.type"], answered.attributes["gen_ai.provider.name"]) == ("Transient", "openai")
    assert (answered.attributes["gen_ai.usage.output_tokens"], answered.kind) == (2, trace.SpanKind.CLIENT)
    assert "SECRET" not in answered.to_json()


def test_spans_have_opentelemetrys_words_for_providers_and_stops(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    with ChatServer("ok", Say(None, refusal="No."), Say("{", "length")) as server:
        for name in ("openai:m", "openai:m", "gemini:m"):
            chat_model(name, base_url=server.url, api_key="key").ask("Hi")
    spans = [span.attributes for span in exporter.get_finished_spans()]
    assert [span["gen_ai.response.finish_reasons"] for span in spans] == [("stop",), ("content_filter",), ("length",)]
    assert spans[2]["gen_ai.provider.name"] == "gcp.gemini"


class ToolCaller(GenericFakeChatModel):
    """As LangChain's providers do, it gives structured output through a tool."""

    bound: list = Field(default_factory=list)
    refuses: bool = False

    def bind_tools(self, tools, **options):
        self.bound += tools
        return RunnableLambda(lambda _: int("no tools here")) if self.refuses else self


TOTAL = {"type": "object", "properties": {"total": {"type": "number", "minimum": 0}}, "required": ["total"]}


def test_a_langchain_model_is_held_to_the_schema():
    call = {"name": "answer", "args": {"total": 3}, "id": "1"}
    message = AIMessage("Here it is.", tool_calls=[call], response_metadata={"stop_reason": "tool_use"})
    model = ToolCaller(messages=iter([message]))
    reply = chat_model(model).ask("Hi", schema=TOTAL)
    assert (reply.text, reply.stop, model.bound[0]["properties"]) == (
        '{"total": 3}',
        "end",
        {"total": {"type": "number"}},
    )


@pytest.mark.parametrize("kind", [GenericFakeChatModel, partial(ToolCaller, refuses=True)])
def test_a_langchain_model_that_takes_no_schema_is_asked_without(kind):
    assert chat_model(kind(messages=iter(["{}"]))).ask("Hi", schema=TOTAL).text == "{}"
