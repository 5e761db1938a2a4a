import codecs
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from support import scripted_facts as scripted
from support.cli import corrigo

from corrigo.service.jobs import facts

pytestmark = pytest.mark.usefixtures("scripted_facts")
SCRIPTED = [sys.executable, scripted.__file__]
REAL_BUILD = facts.build


def test_check_reads_like_a_compiler_and_edits_nothing():
    result = corrigo("check", "report.md", "-s", "dam.md")
    assert result.out == (
        "report.md:3:14: error[contradicted-claim]: The source gives 1961, not 1971.\n"
        "  3 | It opened in 1971.\n"
        "    |              ^^^^\n"
        "    = dam.md:1: The Harlow Dam opened in 1961.\n"
        '    = fix (safe): Use the source\'s value: "1971" -> "1961"\n'
        '    = or: Remove the claim: delete "It opened in 1971."\n'
        "\n"
        "report.md: failed, 1 error\n"
        "  checked 2 of 2 claims: 1 supported, 1 contradicted\n"
    )
    assert (result.code, result.err) == (1, "")
    assert "1971" in Path("report.md").read_text()


@pytest.mark.parametrize(
    ("text", "arguments", "code", "summary"),
    [
        ("It opened in 1961.", ["-s", "dam.md"], 0, "<stdin>: passed\n"),
        ("It is perhaps old.", ["-s", "dam.md"], 0, "<stdin>: passed, 1 doubtful\n"),
        ("It is perhaps old.", ["-s", "dam.md", "--fail-on", "warning"], 1, "<stdin>: failed, 1 doubtful\n"),
        ("It opened in 1961.", [], 3, "<stdin>: unchecked\n  There are no sources"),
    ],
)
def test_exit_codes(text, arguments, code, summary):
    result = corrigo("check", "-", *arguments, stdin=text)
    assert (result.code, summary in result.out) == (code, True)


def test_a_document_that_cannot_be_read_costs_only_itself():
    Path("image.md").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    result = corrigo("check", "gone.md", "image.md", ".", "report.md", "-s", "dam.md", "--format", "json")
    assert (result.code, [run["name"] for run in result.runs]) == (2, ["report.md"])
    assert [
        word in line for word, line in zip(["gone.md", "image.md", "folder"], result.err.splitlines(), strict=True)
    ] == [True] * 3


def test_several_documents_make_one_sarif_log():
    Path("good.md").write_text("It opened in 1961.")
    result = corrigo("check", "good.md", "report.md", "gone.md", "-s", "dam.md", "--format", "sarif")
    (log,) = json.loads(result.out)["runs"]
    assert [found["ruleId"] for found in log["results"]] == ["contradicted-claim"]
    assert not log["invocations"][0]["executionSuccessful"]


def test_json_is_utf_8_on_any_terminal_and_text_is_spelled_out():
    arguments = ("check", "-", "-s", "dam.md")
    assert corrigo(*arguments, "--format", "json", stdin="水 1971.", encoding="ascii").runs[0]["original"] == "水 1971."
    assert "1 | \\u6c34 1971.\n    |        ^^^^" in corrigo(*arguments, stdin="水 1971.", encoding="ascii").out


@pytest.mark.parametrize(
    "data",
    [
        b"It opened in 1971.",
        b"Tall.\r\nIt opened in 1971.\r\n",
        codecs.BOM_UTF8 + b"It opened in 1971.\n",
        "The café by the château’s façade.\nIt opened in 1971, déjà.\n".encode("cp1252"),
        b"A \x1b[31m red\x0c word.\nIt opened in 1971.\n",
    ],
)
@pytest.mark.parametrize("name", ["doc.md", "my déjà doc.md"])
def test_a_piped_diff_works_with_patch(data, name):
    Path(name).write_bytes(data)
    result = corrigo("fix", name, "-s", "dam.md")
    assert (result.code, Path(name).read_bytes()) == (1, data)
    assert "passed, 1 fixed" in result.err
    subprocess.run(["patch", "-p0", "--fuzz=0", "--batch"], input=result.raw, check=True)
    assert Path(name).read_bytes() == data.replace(b"1971", b"1961")


def test_a_diff_on_a_terminal_is_harmless(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    result = corrigo("fix", "-", "-s", "dam.md", stdin="It is \x1b[2J red.\nIt opened in 1971.", terminal=True)
    assert " It is \\x1b[2J red.\n-It opened in 1971." in result.out
    assert "\x1b" not in result.out + result.err


def test_write_fixes_the_file_and_a_second_fix_changes_nothing():
    first = corrigo("fix", "report.md", "-s", "dam.md", "--write")
    assert (first.code, Path("report.md").read_text()) == (0, "The dam is tall.\n\nIt opened in 1961.\n")
    assert "report.md:3:14: fixed[contradicted-claim]" in first.out
    assert "kept 87.5% of the words" in first.out
    second = corrigo("fix", "report.md", "-s", "dam.md")
    assert (second.code, second.out) == (0, "")


def test_write_on_stdin_prints_the_text():
    result = corrigo("fix", "-", "-s", "dam.md", "--write", stdin="It opened in 1971.\r\n")
    assert (result.code, result.out) == (0, "It opened in 1961.\r\n")


def test_review_fixes_need_apply_all():
    text = "It opened in 1961. Tourists adore the vineyards."
    results = [corrigo("fix", "-", "-s", "dam.md", "--write", *more, stdin=text) for more in ([], ["--apply", "all"])]
    assert [(result.code, result.out == text) for result in results] == [(1, True), (0, False)]


def test_a_file_that_changed_meanwhile_is_left_alone_and_the_run_is_still_shown(monkeypatch):
    def build(**options):
        Path("report.md").write_text("Mine.")
        return scripted.build(**options)

    monkeypatch.setattr(facts, "build", build)
    result = corrigo("fix", "report.md", "-s", "dam.md", "--write")
    assert (result.code, Path("report.md").read_text()) == (2, "Mine.")
    assert "has changed" in result.err
    assert '"1971" -> "1961"' in result.out


def test_a_failure_to_run_is_one_line_and_a_bug_is_not_a_failed_document():
    down = corrigo("check", "-", "-s", "dam.md", stdin="The MODEL DOWN here is big.")
    assert (down.code, down.out, down.err) == (2, "", "corrigo: The model is down.\n")
    assert corrigo("check", "-", "-s", "dam.md", stdin="CRASH").code == 2


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SCRIPTED, "check", "report.md", "-s", "dam.md"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_closed_streams_leave_the_exit_code():
    command = [*SCRIPTED, "check", "report.md", "-", "-s", "dam.md", "--format", "sarif", "--no-store"]
    Path("report.md").write_text("It opened in 1961.")
    # The closed stdin is an empty document, which is unchecked. A crash would give 1 or 2.
    assert subprocess.run(command, preexec_fn=partial(os.closerange, 0, 3)).returncode == 3


def test_a_working_folder_that_is_gone_is_named(monkeypatch):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    Path("../gone").rmdir()
    result = corrigo("runs", "list")
    assert (result.code, "working folder" in result.err) == (2, True)


def test_ctrl_c_ends_quietly():
    rows = [{"text": text, "sources": ["It opened in 1961."]} for text in ("", "It is slow.")]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = [*SCRIPTED, "batch", "in.jsonl", "--out", "out.jsonl"]
    # A shell's background jobs, and so their children, start with the signal ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    slow = os.environ | {"JUDGE_SECONDS": "60"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=slow, preexec_fn=heed) as process:
        while process.poll() is None and not (Path("out.jsonl").exists() and Path("out.jsonl").read_text()):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (130, b"")


def test_help_loads_no_runtime():
    script = "import sys; from corrigo.cli.app import run; run(['--help']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"langgraph", "onnxruntime", "numpy", "openai", "anthropic", "pydantic", "psycopg", "fastapi", "temporalio"}
    assert "check" in done.stdout
    assert not heavy & set(done.stderr.split())


def test_the_real_model_from_check_to_approved_fix(monkeypatch):
    monkeypatch.setattr(facts, "build", REAL_BUILD)
    Path("report.md").write_text("# The dam\n\nThe Harlow Dam opened in 1971.\n")
    checked = corrigo("check", "report.md", "-s", ".")
    assert (checked.code, "report.md:3:26: error[contradicted-claim]" in checked.out) == (1, True)
    (run,) = corrigo("fix", "report.md", "-s", ".", "--write", "--approve", "--format", "json").runs
    assert corrigo("runs", "approve", run["id"], "--reword", "1=the year 1961").code == 0
    assert Path("report.md").read_text().endswith("opened in the year 1961.\n")


def test_an_empty_source_is_refused_and_is_not_the_working_folder():
    result = corrigo("check", "report.md", "-s", "")
    assert (result.code, result.out, "it is empty" in result.err) == (2, "", True)


def test_sources_that_a_glob_turned_into_documents_are_pointed_out():
    Path("notes").mkdir()
    for name in "ab":
        Path(f"notes/{name}.md").write_text("It opened in 1961.")
    assert "b.md is checked as a document" in corrigo("check", "report.md", "-s", "notes/a.md", "notes/b.md").err
    assert corrigo("check", "-s", "dam.md", "report.md", "notes/b.md").err == ""
