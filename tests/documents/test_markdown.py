"""Markdown and its dialects as a draft: what is prose, what is not, and that nothing is lost between the two."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrigo.core.edits import apply_fixes
from corrigo.core.records import Fix, Setting
from corrigo.documents.markdown import parse
from corrigo.documents.reading import read
from corrigo.documents.statements import statements

FACT = "The dam opened in 1971."


def prose(draft):
    document = parse(draft)
    return [text for block in document.prose if (text := read(document, block.lines).prose.text)]


def kinds(draft):
    return [(block.kind, block.outer.of(draft).strip()) for block in parse(draft).blocks]


def mended(draft, old="1971", new="1961"):
    (found,) = [statement.prose for statement in statements(draft) if old in statement.text]
    start = found.text.index(old)
    return apply_fixes(draft, [Fix(found.replace(start, start + len(old), new))])[0]


WRAPPERS = [
    "import {{\n  Tabs,\n}} from '@theme/Tabs';\n\nexport const meta = {{\n  a: 1,\n\n  b: 2,\n}};\n\n{}",
    '<Tabs>\n    <TabItem value="a" onClick={{() => go(1 > 0)}}>\n        {}\n    </TabItem>\n</Tabs>',
    '<Note type="tip">{}</Note>',
    "{{/* Ask about\n\nthe 1850 photo. */}}\n{}",
    ":::tip\n{}\n:::",
    "::: {{.callout-note collapse=true}}\n{}\n:::",
    ":::note[{}]\n:::",
    '!!! note ""\n\n    {}',
    '??? info "{}"',
    '=== "Dam"\n\n    {}\n\n    ```py\n    x = 1850\n    ```',
    "/// note\n{}\n///",
    "(dam)=\n```{{note}}\n:class: wide\n\n{}\n```\n% It opened in 1850.",
    "```{{figure}} dam.png\n---\nwidth: 300\n---\n{}\n```",
    ":::{{code-block}} text\nIt opened in 1850.\n:::\n\n{}",
    "```{{r}}\n#| label: a\nplot(1850)\n```\n{}",
    "{{{{< note >}}}}\n{}\n{{{{< /note >}}}}",
    '{{{{< figure src="a.png"\n  caption="{}" >}}}}',
    "{{{{< highlight go >}}}}\nIt opened in 1850.\n{{{{< /highlight >}}}}\n{}",
    "{{% if page.old %}}\n{}\n{{% endif %}}\n{{: .lead }}",
    "{{% comment %}}\nIt opened in 1850.\n{{% endcomment %}}\n{}",
    "> [!warning]-\n> {} ^a1b2c3\n\n![[dam 1850.png]]\n\n#dams #history",
    "%%\nIt opened in 1850.\n\nOr not.\n%%\n{}",
    "```ad-note\ncollapse: true\n{}\n```",
    "+++\ntitle = 'In 1850'\n+++\n{}",
    "\\begin{{align}}\nx = 1850\n\\end{{align}}\n{}",
    "<div hidden>\n<div>It opened in 1850.</div>\n</div>\n\n{} ~~It opened in 1850.~~",
    "<think>\nIt opened in 1850.\n\nNo.\n</think>{}",
    "It opened in 1850, I think.\n</think>\n\n{}",
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_prose_inside_markup_is_read_and_mended_and_the_markup_is_neither(wrapper, end):
    draft = wrapper.format(FACT).replace("\n", end)
    assert prose(draft) == [FACT]
    assert mended(draft) == draft.replace("1971", "1961")
    assert not parse(draft).unclosed


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("By [[People/Okafor|Ines Okafor]] at [[Brill]].", "By Ines Okafor at Brill."),
        ("See {ref}`the dam <dam>`{cite}`lee20`.", "See the dam."),
        ("It is ==tall== and [red]{.mark} :material-check:", "It is tall and red"),
        ("It has 240<sup>3</sup> gates, 5 m<sup>2</sup> each.", "It has 240 gates, 5 m² each."),
        ("It holds 3 × 10⁶ litres since 1961¹.", "It holds 3 × 10^6 litres since 1961."),
        ("It is state-\nowned.", "It is state-owned."),
        ("import duties rose by 5% in 2020.", "import duties rose by 5% in 2020."),
        ("% of voters is the measure.", "% of voters is the measure."),
        ("The set {1, 2} costs $5 or $6.", "The set {1, 2} costs $5 or $6."),
        ("A model ends with `</think>`", "A model ends with </think>"),
        (">50% agreed.", ">50% agreed."),
    ],
)
def test_inline_markup_and_what_only_looks_like_it(draft, expected):
    assert prose(draft) == [expected]


@pytest.mark.parametrize("draft", ["The dam is in [[Brill 1971]] today.", "The dam has $n = 1971$ gates."])
def test_words_that_are_markup_too_take_no_edit(draft):
    (found,) = [statement.prose for statement in statements(draft)]
    start = found.text.index("1971")
    assert found.replace(start, start + 4, "1961") == []


def test_removing_a_sentence_leaves_the_tags_in_it():
    draft = "{% if a %}The dam is red.{% endif %} The dam is {% if b %}very{% endif %} big. The dam is old."
    assert apply_fixes(draft, [Fix([statements(draft)[1].removal])])[0].count("{%") == 4


@pytest.mark.parametrize(
    ("draft", "what"),
    [
        (f"```python\nprint(1)\n\n{FACT}", "code fence"),
        (f"```python\nx = 1\n\n{FACT}\n\n```js\ny = 2\n```", "code fence"),
        (f"<!-- todo ->\n\n{FACT}", "comment"),
        (f"<!-- {FACT}\n\n<!-- later -->", "comment"),
        (f"<think>\n{FACT}", "reasoning block"),
        (f"<script>\nrun(1);\n\n{FACT}", "tag"),
    ],
)
def test_an_unclosed_mark_is_noted_and_swallows_nothing(draft, what):
    assert prose(draft) == [FACT]
    assert [(each.what, each.at.start) for each in parse(draft).unclosed] == [(what, 0)]


def test_each_block_has_its_kind():
    assert kinds("---\ntitle: Dam\n---\n<think>Hm.</think>\n# Dam\n:::tip\nIt is red.\n:::\n```\nx\n```") == [
        ("markup", "---\ntitle: Dam\n---"),
        ("reasoning", "<think>Hm.</think>"),
        ("heading", "# Dam"),
        ("markup", ":::tip"),
        ("paragraph", "It is red."),
        ("markup", ":::"),
        ("code", "```\nx\n```"),
    ]


def test_a_block_knows_its_setting():
    draft = "---\ntitle: Prices\ndate: 2024-03-01\n---\n# Plans\n**Pro**\n\nIt has:\n\n- **Storage:** 100 GB"
    assert list(parse(draft).prose)[-1].setting == Setting(
        "Prices", "2024-03-01", ("Plans", "Pro", "Storage"), "It has:"
    )


def test_a_drafts_cells_read_like_a_sources_and_keep_their_form_when_mended():
    draft = "| Item | 2024 ($ millions) |\n|-|-|\n| Revenue | 812 |\n| Loss | (40) |"
    assert [each.text for each in statements(draft)] == [
        "Item: Revenue; 2024: $812 million",
        "Item: Loss; 2024: -$40 million",
    ]
    assert mended(draft, "$812 million", "$912 million") == draft.replace("812", "912")


def test_a_picture_in_the_text_is_no_prose():
    assert prose(f'{FACT} <img src="data:image/png;base64,{"aB3/" * 20_000}">') == [FACT]


LINES = ["", "", "- {}", "> {}", "    {}", "  {}", "1. {}", "# {}", "{}", "{} | 1", "|-|-|", "---", "!!! note", ": {}"]
LINES += [":::tip", "```{{note}}", "```", "<Tabs>", "<div>", "<p>{}</p>", "<!--", "<think>", "{}\t2", "<tr><td>{}"]


@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_every_character_is_in_one_block_and_no_sentence_is_markup(lines):
    draft = "\n".join(line.format(f"Dam{number} is very red.") for number, line in enumerate(lines))
    done = 0
    for block in parse(draft).blocks:
        assert block.outer.start >= done
        assert not draft[done : block.outer.start].strip()
        assert block.kind != "markup" or "is very red" not in block.outer.of(draft)
        done = block.outer.end
    assert not draft[done:].strip()
