"""Each adapter in its real framework, with a scripted model."""

import asyncio

import agents
import openai
import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from pydantic import BaseModel
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from support.shop import ASKED, DOCS, FALLBACK, INVENTED, RIGHT, WRONG, judge, tokens
from support.upstream import UpstreamServer, completion

import corrigo
from corrigo.integrations.langchain import GuardMiddleware
from corrigo.integrations.openai_agents import with_guardrail
from corrigo.integrations.pydantic_ai import output_validator

ORDER, HOURS, MORE = "Order 77 ships in 4 days.", "The desk is open 12 hours a day.", "A hat costs 15 dollars."
FROM_EVERYWHERE = f"{ORDER} {HOURS} {MORE}"


def guard(**options):
    return corrigo.guard(DOCS, judges=[judge()], **options)


def order() -> str:
    """Look the order up."""
    return ORDER


class Shop(BaseModel):
    opened: int


class ChatModel(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


def langchain_agent(*replies, **options):
    middleware = GuardMiddleware(guard(), sources=lambda request: [MORE])
    return create_agent(ChatModel(messages=iter(replies)), [order], middleware=[middleware], **options)


def test_langchain_keeps_only_checked_text_in_its_state():
    messages = langchain_agent(WRONG).invoke({"messages": ASKED})["messages"]
    assert (messages[1].text, messages[1].response_metadata["corrigo"]["action"]) == (RIGHT, "fixed")
    assert asyncio.run(langchain_agent(INVENTED).ainvoke({"messages": ASKED}))["messages"][-1].text == FALLBACK


def test_langchain_streams_no_raw_token():
    async def streamed():
        stream = langchain_agent(WRONG).astream({"messages": ASKED}, stream_mode="messages")
        return [message.text async for message, _ in stream]

    shown = [message.text for message, _ in langchain_agent(WRONG).stream({"messages": ASKED}, stream_mode="messages")]
    assert shown == asyncio.run(streamed()) == [RIGHT]


def test_langchain_has_its_prompt_and_tools_as_evidence_and_keeps_other_blocks():
    thought = {"type": "reasoning", "reasoning": "Hm."}
    calling = AIMessage(
        [thought, {"type": "text", "text": INVENTED}], tool_calls=[{"name": "order", "args": {}, "id": "1"}]
    )
    messages = langchain_agent(calling, FROM_EVERYWHERE, system_prompt=HOURS).invoke({"messages": ASKED})["messages"]
    assert [message.content for message in messages[1:]] == [[thought], ORDER, FROM_EVERYWHERE]


def pydantic_agent(*replies, retry=False, on_fault="fix", **options):
    script, prompts = iter(replies), []

    def answer(messages, info):
        prompts.append(messages[-1].parts[-1].content)
        reply = next(script)
        return ModelResponse([TextPart(reply) if isinstance(reply, str) else reply])

    async def stream(messages, info):
        for token in tokens(next(script)):
            yield token

    agent = pydantic_ai.Agent(FunctionModel(answer, stream_function=stream), tools=[order], **options)
    agent.output_validator(output_validator(guard(on_fault=on_fault), retry=retry, sources=lambda context: [MORE]))
    return agent, prompts


def output(agent):
    return asyncio.run(agent.run("Tell me about the shop.")).output


def test_pydantic_ai_gives_the_guarded_text():
    assert [output(pydantic_agent(reply)[0]) for reply in (WRONG, INVENTED)] == [RIGHT, FALLBACK]
    assert output(pydantic_agent(ToolCallPart("order"), FROM_EVERYWHERE, instructions=HOURS)[0]) == FROM_EVERYWHERE


@pytest.mark.parametrize("on_fault", ["fix", "raise"])
def test_pydantic_ai_can_send_the_faults_back(on_fault):
    agent, prompts = pydantic_agent(INVENTED, RIGHT, retry=True, on_fault=on_fault)
    assert (output(agent), INVENTED in prompts[1]) == (RIGHT, True)


def test_pydantic_ai_falls_back_when_its_retries_are_spent():
    assert output(pydantic_agent(INVENTED, INVENTED, retry=True)[0]) == FALLBACK


def test_pydantic_ai_streams_no_raw_token():
    async def streamed(method):
        async with pydantic_agent(WRONG)[0].run_stream("Tell me about the shop.") as result:
            return [text async for text in getattr(result, method)(debounce_by=None)]

    assert asyncio.run(streamed("stream_output")) == [RIGHT]
    with pytest.raises(pydantic_ai.ModelRetry, match="Use stream_output"):
        asyncio.run(streamed("stream_text"))


def sdk_run(*replies, hooks=None, streamed=False):
    script = iter(replies)

    async def run(url):
        async with openai.AsyncOpenAI(base_url=url, api_key="key") as client:
            model, tools = agents.OpenAIChatCompletionsModel("bot", client), [agents.function_tool(order)]
            agent = agents.Agent("shop", instructions=HOURS, model=model, tools=tools, hooks=hooks)
            agent = with_guardrail(agent, guard(), sources=lambda context: [MORE])
            config = agents.RunConfig(tracing_disabled=True)
            if not streamed:
                return await agents.Runner.run(agent, "Tell me about the shop.", run_config=config)
            result = agents.Runner.run_streamed(agent, "Tell me about the shop.", run_config=config)
            _ = [event async for event in result.stream_events()]
            return result

    with UpstreamServer(lambda request: next(script)) as server:
        return asyncio.run(run(server.url))


def test_the_agents_sdk_has_instructions_and_tools_as_evidence_and_keeps_its_hooks():
    seen = []

    class Hooks(agents.AgentHooks):
        async def on_llm_start(self, *_):
            seen.append("model")

        async def on_tool_end(self, *_):
            seen.append("tool")

    call = {"id": "1", "type": "function", "function": {"name": "order", "arguments": "{}"}}
    result = sdk_run(completion({"content": None, "tool_calls": [call]}), FROM_EVERYWHERE, hooks=Hooks())
    assert (result.final_output, seen) == (FROM_EVERYWHERE, ["model", "tool", "model"])
    assert result.output_guardrail_results[0].output.output_info.run.status == "passed"


@pytest.mark.parametrize(("reply", "text", "streamed"), [(WRONG, RIGHT, False), (INVENTED, FALLBACK, True)])
def test_the_agents_sdk_trips_with_the_text_to_show(reply, text, streamed):
    with pytest.raises(agents.OutputGuardrailTripwireTriggered) as caught:
        sdk_run(reply, streamed=streamed)
    assert caught.value.guardrail_result.output.output_info.text == text


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: langchain_agent(RIGHT, response_format=Shop).invoke({"messages": ASKED}), "checks text"),
        (lambda: output(pydantic_agent(ToolCallPart("final_result", {"opened": 1}), output_type=Shop)[0]), "a Shop"),
        (lambda: with_guardrail(agents.Agent("shop", output_type=Shop), guard()), "checks text"),
        (lambda: GuardMiddleware(DOCS), "The guard is a list"),
        (lambda: output_validator(guard(), sources=DOCS), "sources is no function"),
    ],
)
def test_what_cannot_be_guarded_is_refused(call, words):
    with pytest.raises(corrigo.UsageError, match=words):
        call()
