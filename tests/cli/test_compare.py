import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support.cli import corrigo

pytestmark = pytest.mark.usefixtures("scripted_facts")
GOOD, BAD, REFUSAL = "It opened in 1961.", "It opened in 1971.", "I don't know."


def batch(name, texts, tags=lambda number: {}):
    rows = [{"id": number, "text": text, **tags(number)} for number, text in enumerate(texts)]
    Path("in.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    assert corrigo("batch", "in.jsonl", "--out", name, "-s", "dam.md", "--no-store").code == 0


def compared(old, new, *more, **keywords):
    batch("old.jsonl", old, **keywords)
    batch("new.jsonl", new, **keywords)
    result = corrigo("compare", "old.jsonl", "new.jsonl", "--format", "json", *more)
    return result.code, json.loads(result.out)


@pytest.mark.parametrize(
    ("old", "new", "code", "verdict"),
    [
        ([GOOD] * 10, [BAD] * 6 + [GOOD] * 4, 1, "regression"),
        ([GOOD] * 10, [BAD] * 3 + [GOOD] * 7, 0, "no-change"),
        ([GOOD] * 7 + [BAD] * 5, [BAD] * 7 + [GOOD] * 5, 0, "no-change"),
        ([BAD] * 8, [GOOD] * 8, 0, "gain"),
        ([BAD] * 8, [REFUSAL] * 8, 0, "no-change"),
        ([GOOD] * 8 + [BAD] * 8, [REFUSAL] * 16, 1, "regression"),
        ([REFUSAL] * 8, [BAD] * 8, 1, "regression"),
    ],
)
def test_only_a_regression_beyond_chance_fails_and_refusing_is_no_gain(old, new, code, verdict):
    found, report = compared(old, new)
    assert (found, report["verdict"]) == (code, verdict)


def test_the_figures_are_wilsons_and_mcnemars():
    _, report = compared([GOOD] * 8 + [BAD] * 2, [BAD] * 4 + [GOOD] * 5 + [BAD])
    passes = report["all"]["passes"]
    assert passes["old"] == pytest.approx({"value": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4)
    assert (passes["fell"], passes["rose"], passes["p_fell"]) == (4, 1, pytest.approx(6 / 32))
    assert [row["id"] for row in report["worse"]] == ["0", "1", "2", "3"]


def test_a_gain_in_one_tag_does_not_hide_a_regression_in_another():
    def tags(number):
        return {"Topic": "billing" if number < 10 else "returns", "ticket": number}

    code, report = compared([GOOD] * 10 + [BAD] * 10, [BAD] * 10 + [GOOD] * 10, tags=tags)
    assert (code, report["all"]["regressed"]) == (1, [])
    assert [(one["value"], one["regressed"]) for one in report["tags"]] == [
        ("billing", ["passes", "faults"]),
        ("returns", []),
    ]
    assert "fewer passes and more faults in topic=billing" in corrigo("compare", "old.jsonl", "new.jsonl").out
    assert "The tags are: topic, ticket" in corrigo("compare", "old.jsonl", "new.jsonl", "--by", "x").err


def test_rows_without_a_partner_are_named_and_other_files_are_refused():
    _, report = compared([GOOD] * 3, [GOOD] * 2)
    assert (report["only_old"], report["all"]["rows"]) == (["2"], 2)
    for other, message in ("in.jsonl", "in.jsonl:1 is not a result of batch"), ("none.jsonl", "Cannot read"):
        result = corrigo("compare", "old.jsonl", other)
        assert (result.code, message in result.err) == (2, True)


def test_a_bots_words_stay_text_in_markdown():
    compared([GOOD], ["It opened in 1971 | <b>see</b> ![it](https://example.org/a.png) `now` @team."])
    printed = corrigo("compare", "old.jsonl", "new.jsonl", "--format", "markdown").out
    page = MarkdownIt("commonmark").enable("table").render(printed)
    assert "1971 | &lt;b&gt;see" in page
    assert not any(part in page for part in ("<img", "<b>", "<code>", "@team", "https://"))
