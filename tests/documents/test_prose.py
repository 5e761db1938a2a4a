import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from corrigo.core.edits import apply_fixes
from corrigo.core.records import Fix
from corrigo.documents.statements import statements

HEAD = "| Dam | Height |\n|-|-|\n"


def replaced(draft, old, new):
    prose = statements(draft)[0].prose
    start = prose.text.index(old)
    return apply_fixes(draft, [Fix(prose.replace(start, start + len(old), new))])[0]


def rendered(draft):
    return MarkdownIt().render(draft)


def test_a_span_is_tight():
    draft = "It carried **870** million."
    (statement,) = statements(draft)
    assert statement.prose.span(11, 14).of(draft) == "870"
    (edit,) = statement.prose.replace(11, 14, "12")
    assert (edit.old, edit.new) == ("870", "12")


def test_heads_are_borrowed():
    draft = HEAD + "| Harlow | 70 m |"
    prose = statements(draft)[0].prose
    assert prose.text == "Dam: Harlow; Height: 70 m"
    assert (prose.owns(5, 11), prose.owns(13, 19), prose.owns(5, 23)) == (True, False, False)
    assert prose.span(13, 23).of(draft) == "70"
    assert prose.replace(13, 19, "Width") == []


@pytest.mark.parametrize(
    ("draft", "old", "new", "expected"),
    [
        ("It has **870** million.", "870 million", "12", "It has **12**."),
        ("It is **very** big.", "very ", "", "It is big."),
        ("It is **very big**.", "very", "", "It is **big**."),
        ("It is **big and red** now.", "and red now", "", "It is **big**."),
        ("It is [very](u) big.", "very", "", "It is big."),
        ("By Paul [Reyes](u) it is.", "Paul Reyes", "Ines", "By [Ines](u) it is."),
        ("By [Paul](u) Reyes it is.", "Paul Reyes", "Ines", "By [Ines](u) it is."),
        ("It is red [1], big [2] and old.", ", big and old", "", "It is red [1] [2]."),
        ("> It has 870\r\n> million.", "870 million", "12", "> It has 12."),
        ("It is 5 &euro; now.", "5 €", "6 €", "It is 6 € now."),
        ("It is by Tom.", "Tom", "AT&T's a_b, 5 * 3 < 4 (#1) | $2", "It is by AT&T's a_b, 5 * 3 < 4 (#1) | $2."),
        ("It is by Tom.", "Tom", "<b>[x](y)\n\n*z*", "It is by &lt;b>\\[x\\]\\(y) \\*z\\*."),
        ("Tom is here.", "Tom", "# Ines", "\\# Ines is here."),
        ("It is `a_1` now.", "a_1", "*b*", "It is `*b*` now."),
        ("<p>It is by Tom.</p>", "Tom", "*A* <b>", "<p>It is by *A* &lt;b&gt;.</p>"),
        (HEAD + "| Harlow | 70 m |", "70", "9|0", HEAD + "| Harlow | 9\\|0 m |"),
    ],
)
def test_replace(draft, old, new, expected):
    assert replaced(draft, old, new) == expected


def test_insert():
    draft = "It is big [1]."
    assert apply_fixes(draft, [Fix(statements(draft)[0].prose.replace(9, 9, " now"))])[0] == "It is big now [1]."


WRAPS = ["{}", "{}", "**{}**", "*{}*", "[{}](u)", "{} [1]", "<b>{}</b>", "**[{}](u)**"]
PHRASES = st.lists(
    st.tuples(st.sampled_from(WRAPS), st.sampled_from(["ab", "cd ef", "gh ij kl"])), min_size=1, max_size=5
)


@given(PHRASES, st.text(alphabet="xy1 *_`[]()<>&;#\\!|/-\n", max_size=8), st.data())
def test_the_reader_sees_the_new_words_and_nothing_else_changes(phrases, new, data):
    sentence = "It is " + " ".join(wrap.format(words) for wrap, words in phrases) + " now."
    draft = f"{sentence}\n\nOther *text*.\n"
    prose = statements(draft)[0].prose
    words = list(re.finditer(r"\w+", prose.text))[1:-1]
    first = data.draw(st.integers(0, len(words) - 1))
    start, end = words[first].start(), words[data.draw(st.integers(first, len(words) - 1))].end()
    after = apply_fixes(draft, [Fix(prose.replace(start, end, new))])[0]
    seen = html.unescape(re.sub(r"</?(?:p|b|a|em|strong)\b[^>]*>", "", rendered(after))).replace(" [1]", "")
    assert seen.split() == f"{prose.text[:start]}{new}{prose.text[end:]} Other text.".split()
    assert after.count("[1]") - after.count("[1](u)") == draft.count("[1]")
    assert after.startswith("It ")
    assert after.endswith(" now.\n\nOther *text*.\n")
