"""`eval --fit` and `--calibration`, with the real verifier."""

import json
from pathlib import Path

import pytest
from support.cli import corrigo

THINGS = ["pump", "valve", "boiler", "lift", "fan", "gate", "meter", "crane", "press", "oven", "drill", "hoist"]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(thing):
    """This user takes a loose paraphrase for a fault, and the verifier does not."""
    source = f"The {thing} broke down on Monday. An engineer repaired it the next day."
    yield {"text": f"On Monday the {thing} broke down.", "sources": [source], "label": "supported"}
    yield {"text": f"The {thing} had some trouble.", "sources": [source], "label": "unsupported"}


def save(things):
    Path("own.jsonl").write_text("".join(f"{json.dumps(row)}\n" for thing in things for row in rows(thing)))


def test_a_fit_moves_the_verdicts_towards_the_users_labels():
    save(THINGS)
    found = json.loads(corrigo("eval", "own.jsonl", "--fit", "ours.json", "--format", "json").out)["calibration"]
    assert found["before"] < 0.7 < 0.9 < found["after"]
    true, loose = rows("mixer")
    Path("source.txt").write_text(*true["sources"])

    def code(row, *flags):
        return corrigo("check", "-", "-s", "source.txt", *flags, stdin=row["text"]).code

    assert [code(loose), code(loose, "--calibration", "ours.json"), code(true, "--calibration", "ours.json")] == [
        0,
        1,
        0,
    ]


def test_too_few_rows_are_refused():
    save(THINGS[:1])
    result = corrigo("eval", "own.jsonl", "--fit", "ours.json")
    assert (result.code, Path("ours.json").exists()) == (2, False)
    assert "Label more rows" in result.err


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "Cannot read"), ("[1]", "is no calibration"), ('{"format": 1, "head": "old"}', "another version")],
)
def test_a_file_that_is_no_calibration_of_this_head_is_refused(content, said):
    if content:
        Path("ours.json").write_text(content)
    Path("source.txt").write_text("It is so.")
    result = corrigo("check", "-", "-s", "source.txt", "--calibration", "ours.json", stdin="The dam is tall.")
    assert (result.code, said in result.err) == (2, True)
