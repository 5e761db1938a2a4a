import asyncio
import json
import os
from pathlib import Path

import hypothesis
import pytest
from hypothesis import strategies as st
from support.cli import corrigo

from corrigo import Loop, Run
from corrigo.core.locks import held
from corrigo.jobs.facts.options import FactOptions
from corrigo.service.batch import run_rows
from corrigo.service.results import open_results
from corrigo.service.rows import Row

pytestmark = pytest.mark.usefixtures("toy_facts")
OUT = Path("out.jsonl")


def rows(*texts):
    return [{"id": f"r{n}", "text": text, "sources": ["It opened in 1961."]} for n, text in enumerate(texts)]


def batch(given, *more):
    Path("in.jsonl").write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in given))
    return corrigo("batch", "in.jsonl", "--out", OUT, *more)


def results():
    return [json.loads(line) for line in OUT.read_text().splitlines()]


def test_results_keep_the_order_of_the_input_and_a_failed_row_is_a_result():
    result = batch(rows("First.", "It went slowly.", "In 1971.", "In 1961."), "--fix")
    assert [(row["id"], row["run"]["value"]) for row in results()] == [
        ("r0", "First."),
        ("r1", "It went slowly."),
        ("r2", "In 1961."),
        ("r3", "In 1961."),
    ]
    assert (result.code, result.out) == (0, "")
    assert batch(rows("In 1971.")).code == 0


def test_a_bad_row_costs_only_that_row():
    bad = ['{"id": "cut', "[1]", {"id": "x", "text": 5, "sources": []}, {"id": "y", "text": "Hi."}, "[" * 100_000]
    result = batch([*rows("One."), *bad, {"text": "Two.", "sources": "One text."}])
    assert [(row["id"], row["run"]["status"], row["run"]["reason"]) for row in results()] == [
        ("r0", "passed", None),
        *((id_, "unchecked", "bad-row") for id_ in (2, 3, "x", "y", 6)),
        (7, "passed", None),
    ]
    assert result.code == 0
    assert "in.jsonl:2 is not JSON" in result.err
    assert "2 passed, 5 bad" in result.err


def test_a_file_without_one_usable_row_could_not_run():
    assert [batch(given).code for given in ([], [{"body": "Hi."}])] == [2, 2]


def test_sources_are_text_even_when_they_name_a_file():
    batch([{"text": "In 1971.", "sources": ["dam.md"]}])
    assert results()[0]["run"]["rounds"][0]["claims"][0]["evidence"][0]["text"] == "dam.md"


def test_the_check_sees_the_background_and_no_label(toy_facts):
    batch([rows("Yes.")[0] | {"question": "Open?", "context": "Dams.", "label": "supported"}])
    assert toy_facts == [("Yes.", {"question": "Open?", "context": "Dams."})]


@pytest.mark.parametrize("lost", [0, 1, 2, 40, -3])
def test_a_rerun_continues_after_a_cut_anywhere(toy_facts, lost):
    given = rows("A.", "B.", "C.")
    batch(given)
    first, second, third = OUT.read_bytes().splitlines(keepends=True)
    OUT.write_bytes(first + second + (third[:-lost] if lost else third))
    toy_facts.clear()
    assert batch(given).code == 0
    assert [draft for draft, _ in toy_facts] == (["C."] if lost else [])
    assert OUT.read_bytes().startswith(first + second)
    assert [row["id"] for row in results()] == ["r0", "r1", "r2"]


@hypothesis.settings(max_examples=40, suppress_health_check=[hypothesis.HealthCheck.function_scoped_fixture])
@hypothesis.given(st.lists(st.text("aé😀\n"), min_size=1, max_size=4), st.data())
def test_a_batch_cut_at_any_byte_resumes_to_the_same_output(texts, data):
    checked = []

    async def runner(request):
        checked.append(request.name)
        return Run(id=request.name, job="facts", status="passed", original=request.input, value=request.input)

    def output():
        with open_results(OUT) as out:
            list(run_rows([Row(n, "here", text) for n, text in enumerate(texts)], FactOptions(), runner, out))
            out.finish()
        return OUT.read_bytes()

    OUT.unlink(missing_ok=True)
    whole = output()
    OUT.write_bytes(kept := whole[: data.draw(st.integers(0, len(whole)))])
    checked.clear()
    assert output() == whole
    assert len(checked) == len(texts) - kept.count(b"\n")


def test_a_rerun_checks_only_what_changed_and_loses_no_other_result(toy_facts):
    a, b, c, d = rows("A.", "B.", "C.", "D.")
    batch([a, b, c, d])
    toy_facts.clear()
    batch([a, b | {"text": "New."}, d])
    assert [draft for draft, _ in toy_facts] == ["New."]
    assert [row["run"]["original"] for row in results()] == ["A.", "New.", "D.", "C."]
    assert not Path("out.jsonl.rest").exists()


def test_other_options_check_again():
    batch(rows("In 1971."))
    batch(rows("In 1971."), "--fix")
    assert [row["run"]["value"] for row in results()] == ["In 1961."]


def test_results_that_were_set_aside_survive_a_second_stop(toy_facts):
    a, b = rows("A.", "B.")
    batch([a, b])
    assert batch([{"id": "new", "text": "MODEL DOWN", "sources": []}, a, b]).code == 2
    toy_facts.clear()
    batch([a, b])
    assert (toy_facts, [row["id"] for row in results()]) == ([], ["r0", "r1"])


def test_rows_with_one_id_each_get_their_own_result():
    given = [row | {"id": 1} for row in rows("A.", "B.")]
    batch(given)
    batch(given[::-1])
    assert [row["run"]["original"] for row in results()] == ["B.", "A."]


def test_a_row_that_could_not_run_is_tried_again(toy_facts):
    given = rows("A.", "CRASH", "B.")
    assert batch(given).code == 2
    assert [row["run"]["status"] for row in results()] == ["passed", "unchecked", "passed"]
    toy_facts.clear()
    batch(given)
    assert [draft for draft, _ in toy_facts] == ["CRASH"]


def test_a_model_that_is_down_stops_the_batch(toy_facts):
    result = batch(rows(*["MODEL DOWN"] * 50))
    assert (result.code, result.err, len(toy_facts)) == (2, "corrigo: The model is down.\n", 1)
    assert "8 rows in a row" in batch(rows("Fine.", *["MODEL DOWN"] * 500)).err


def test_neither_the_input_nor_a_strange_file_is_overwritten():
    batch(rows("A."))
    before = Path("in.jsonl").read_bytes(), Path("report.md").read_bytes()
    os.link("in.jsonl", "link.jsonl")
    Path("copy.jsonl").write_bytes(before[0].strip())
    outs = ("in.jsonl", "link.jsonl", "copy.jsonl", "report.md", ".", "no/folder.jsonl")
    assert [corrigo("batch", "in.jsonl", "--out", out).code for out in outs] == [2] * len(outs)
    assert (Path("in.jsonl").read_bytes(), Path("report.md").read_bytes()) == before
    assert Path("copy.jsonl").read_bytes() == before[0].strip()


def test_two_batches_do_not_share_a_file():
    with held(os.path.realpath(OUT), RuntimeError()):
        assert "Another batch" in batch(rows("A.")).err


def test_from_stdin_to_stdout():
    result = corrigo("batch", "-", "--out", "-", stdin="\n".join(map(json.dumps, rows("A.", "In 1971."))))
    assert [row["run"]["status"] for row in result.runs] == ["passed", "failed"]


def test_the_window_fills_and_is_bounded():
    pulled = landed = most = 0

    def endless():
        nonlocal pulled
        while True:
            pulled += 1
            yield Row(pulled, "here", "Text.")

    async def runner(request):
        await asyncio.sleep(0.1)
        return await Loop([lambda draft: []]).arun(request.input)

    for landed, _ in enumerate(run_rows(endless(), FactOptions(), runner, window=4), 1):
        most = max(most, pulled - landed + 1)
        if landed == 9:
            break
    assert most == 4
