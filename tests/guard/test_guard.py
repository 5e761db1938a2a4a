"""A whole answer through the guard."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from support.shop import ASKED, DOCS, FALLBACK, INVENTED, RIGHT, WRONG, judge

import corrigo

FOREIGN = "Kauppa valmistui keväällä vuonna 1961."


def guard(sources=DOCS, **options):
    return corrigo.guard(sources, **{"judges": [judge()]} | options)


@pytest.mark.parametrize(
    ("options", "answer", "text", "action", "status"),
    [
        ({}, RIGHT, RIGHT, "sent", "passed"),
        ({}, WRONG, RIGHT, "fixed", "passed"),
        ({}, f"{WRONG} {INVENTED}", FALLBACK, "replaced", "failed"),
        ({"on_fault": "fallback", "fallback": "Ask a person."}, WRONG, "Ask a person.", "replaced", "failed"),
        ({"on_fault": "annotate"}, WRONG, "The shop opened in 1971 (unverified).", "annotated", "failed"),
        (
            {"on_fault": "annotate", "max_repairs": 1, "mark": " [?]"},
            f"{INVENTED} {WRONG}",
            f"The shop sells vineyards [?]. {RIGHT}",
            "annotated",
            "failed",
        ),
        ({}, FOREIGN, FALLBACK, "replaced", "unchecked"),
        ({"on_unchecked": "annotate"}, FOREIGN, f"{FOREIGN[:-1]} (unverified).", "annotated", "unchecked"),
        ({"on_unchecked": "send"}, FOREIGN, FOREIGN, "sent", "unchecked"),
        ({"on_unchecked": "send"}, f"{FOREIGN} {INVENTED}", FALLBACK, "replaced", "failed"),
        ({"on_fault": "raise"}, "You're welcome!", "You're welcome!", "sent", "unchecked"),
        ({"on_fault": "raise"}, "", "", "sent", "unchecked"),
    ],
)
def test_each_choice_does_what_it_says(options, answer, text, action, status):
    guarded = guard(**options).check(answer, ASKED)
    assert (guarded.text, guarded.action, guarded.run.status, guarded.run.original) == (text, action, status, answer)


@pytest.mark.parametrize("answer", [WRONG, FOREIGN])
def test_raise_carries_the_run(answer):
    with pytest.raises(corrigo.RunFailed) as caught:
        guard(on_fault="raise").check(answer, ASKED)
    assert caught.value.run.original == answer


def test_with_no_sources_a_claim_is_unchecked_and_a_greeting_is_sent():
    assert guard([]).check(RIGHT, ASKED).run.reason == "no-evidence"
    assert guard([]).check(RIGHT, ASKED).text == FALLBACK
    assert guard([]).check("Let me check that for you.", "When did the shop open?").action == "sent"
    marked = guard([], on_fault="annotate").check(f"{RIGHT} Hope this helps!", ASKED)
    assert marked.text == "The shop opened in 1961 (unverified). Hope this helps!"


def test_a_missing_model_raises_whatever_was_chosen():
    with pytest.raises(corrigo.ModelError):
        guard(on_fault="annotate", on_unchecked="send").check("The shop has MODEL DOWN.", ASKED)


def test_a_judge_that_breaks_lets_nothing_through():
    guarded = guard(judges=[judge(opened=ZeroDivisionError())]).check(RIGHT, ASKED)
    assert (guarded.text, guarded.run.reason) == (FALLBACK, "check-failed")


ORDER = "Order 77 ships in 4 days."


@pytest.mark.parametrize(
    ("messages", "source"),
    [
        ([{"role": "system", "content": ORDER}, *ASKED], "system message 1"),
        ([{"role": "developer", "content": [{"type": "text", "text": ORDER}]}, *ASKED], "system message 1"),
        ([*ASKED, {"role": "assistant", "content": None}, {"role": "tool", "content": ORDER}], "tool result 1"),
        ([*ASKED, {"role": "tool", "content": [{"type": "parcel", "order": 77, "days": 4}]}], "tool result 1"),
        ([*ASKED, {"type": "function_call"}, {"type": "function_call_output", "output": ORDER}], "tool result 1"),
        ([SystemMessage(ORDER), HumanMessage("When?")], "system message 1"),
        ([HumanMessage("When?"), ToolMessage(ORDER, tool_call_id="1"), AIMessage(ORDER)], "tool result 1"),
        ([("system", ORDER), ("human", "When?")], "system message 1"),
    ],
)
def test_system_and_tool_messages_are_evidence(messages, source):
    run = guard().check(ORDER, messages).run
    assert (run.status, run.final.claims[0].evidence[0].source) == ("passed", source)


def test_what_the_assistant_said_is_no_evidence_and_nor_is_another_turn():
    shared = guard()
    assert shared.check(ORDER, ASKED, sources=[ORDER]).action == "sent"
    assert shared.check(ORDER, [*ASKED, {"role": "assistant", "content": ORDER}, *ASKED]).action == "replaced"


def test_a_short_answer_is_read_with_its_question():
    run = guard().check("10", "How many seats does the Team plan have?").run
    assert run.final.claims[0].text == "The Team plan has 10 seats."


class Node:
    """What LlamaIndex's nodes, with a score or without, have in common."""

    node_id = "9f"

    def __init__(self, metadata):
        self.metadata = metadata

    def get_content(self, metadata_mode=None):
        return ORDER


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (Document(ORDER, metadata={"source": "orders.pdf", "page": 2, "page_label": "3"}), "orders.pdf, page 3"),
        (Document(ORDER, id="doc-4"), "doc-4"),
        (Document(ORDER), "source 1"),
        (Node({"file_name": "orders.md"}), "orders.md"),
        (Node({}), "9f"),
        ({"text": ORDER, "title": "Orders", "score": 0.9}, "Orders"),
        ({"page_content": ORDER, "metadata": {"url": "https://example.org/o"}}, "https://example.org/o"),
        ({"id": 7, "text": "It ships soon.", "order": 77, "days": 4}, "7"),
    ],
)
def test_retrieved_sources_work_wherever_sources_are_taken(source, name):
    runs = [
        guard([]).check(ORDER, ASKED, sources=[source]).run,
        guard([source]).check(ORDER, ASKED).run,
        corrigo.facts(source, judges=[judge()]).run(ORDER),
    ]
    assert {(run.status, run.final.claims[0].evidence[0].source) for run in runs} == {("passed", name)}


def test_chunks_of_one_file_are_all_read():
    chunks = [Document(text, metadata={"source": "faq.md"}) for text in (RIGHT, ORDER)]
    assert guard([]).check(f"{RIGHT} {ORDER}", ASKED, sources=chunks).run.status == "passed"


def test_a_retrieved_string_is_never_a_path(tmp_path):
    (file := tmp_path / "orders.md").write_text(ORDER)
    assert guard().check(ORDER, ASKED, sources=[str(file), "missing.md", "https://example.org"]).action == "replaced"
    assert guard().check(ORDER, ASKED, sources=[file]).action == "sent"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: guard(on_fault="fixx"), "on_fault is 'fixx'"),
        (lambda: guard(on_unchecked=True), "on_unchecked is True"),
        (lambda: guard(mark=""), "mark is ''"),
        (lambda: guard(fallback=None), "fallback is a NoneType"),
        (lambda: guard(treshold=0.5), "no option treshold"),
        (lambda: guard(silencing=True), "no option silencing"),
        (lambda: guard(quality="best"), "quality is 'best'"),
        (lambda: guard(store="runs.db"), "store is a str"),
        (lambda: guard(["no/such/folder/"]), "does not exist"),
        (lambda: guard().check(ASKED, RIGHT), "The answer is a list"),
        (lambda: guard().check(RIGHT, ASKED[0]), "messages is a dict"),
        (lambda: guard().check(RIGHT, HumanMessage("When?")), "messages is a HumanMessage"),
        (lambda: guard().check(RIGHT, ["When?"]), "Message 1 is a str with no role"),
        (lambda: guard().check(RIGHT, [{"role": "usr", "content": "When?"}]), "the role 'usr'"),
        (lambda: guard().check(RIGHT, ASKED, sources=[SimpleNamespace()]), "Source 1 is a SimpleNamespace"),
        (lambda: guard().stream(7), "The stream is a int"),
        (lambda: guard().astream([RIGHT]), "Use stream"),
        (lambda: [*guard().stream([b"The"])], "The stream gave a bytes"),
    ],
)
def test_a_mistake_is_a_usage_error(call, words):
    with pytest.raises(corrigo.UsageError, match=words):
        call()


def test_threads_and_tasks_share_a_guard():
    shared = guard(judges=iter([judge()]))

    async def together():
        return await asyncio.gather(shared.acheck(WRONG, ASKED), shared.acheck(INVENTED, ASKED))

    with ThreadPoolExecutor(2) as pool:
        results = [*pool.map(shared.check, [WRONG, INVENTED]), *asyncio.run(together())]
    assert [result.text for result in results] == [RIGHT, FALLBACK] * 2


def test_a_store_keeps_each_turn(tmp_path):
    with corrigo.Store(tmp_path / "runs.db") as store:
        run = guard(store=store).check(WRONG, ASKED).run
        assert store.get(run.id).to_dict() == run.to_dict()
