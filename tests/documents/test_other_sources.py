"""Subtitles, source code, YAML, TOML and XML, and places in files of one line."""

import json

import pytest
from support.reading import headings, placed, read, texts

from corrigo.core.errors import UsageError
from corrigo.documents.formats import read_file

SRT = """1
00:00:01,000 --> 00:00:03,000
ANN LEE: The dam opened

2
00:00:03,000 --> 00:00:05,000
in <i>1961</i>. It is red.

3
01:02:07,500 --> 01:02:09,000
- Really?
- -4 degrees, too.
"""
VTT = """WEBVTT

NOTE Not said.

a1
00:01.000 --> 00:03.000 align:start
<v Ann Lee>Costs rose &amp; fell.</v>

00:03.000 --> 00:05.000
<v Bo>We hired 12.</v>

00:05.000 --> 00:06.000
<v Bo>We hired 12.</v>
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cues_are_joined_into_sentences_with_their_time(line_end):
    assert placed(SRT.replace("\n", line_end), ".srt") == [
        ("00:00:01", "ANN LEE: The dam opened in 1961."),
        ("00:00:03", "It is red."),
        ("01:02:07", "Really?"),
        ("01:02:07", "-4 degrees, too."),
    ]


def test_each_turn_has_its_speaker_and_is_read_once():
    found = read(VTT, ".vtt").passages
    assert [(each.setting.speaker, each.text) for each in found] == [
        ("Ann Lee", "Ann Lee: Costs rose & fell."),
        ("Bo", "Bo: We hired 12."),
    ]


def test_subtitles_without_times_get_one_line():
    with pytest.raises(UsageError, match="it has no times"):
        read("The dam is red.", ".srt")


def test_comments_are_prose_and_code_stands_under_its_function():
    code = 'def fetch(url):\n    """Tries three\n    times."""\n    # It waits for\n    # a second.\n    timeout = 30\n'
    assert placed(code, ".py") == [
        ("line 1", "def fetch(url):"),
        ("line 2", "Tries three times."),
        ("line 4", "It waits for a second."),
        ("line 6", "timeout = 30"),
    ]
    assert headings(code, ".py") == ["def fetch(url)"]
    assert texts("/**\n * Holds at most\n * ten items.\n */\nint *p = a * b;\n", ".c") == [
        "Holds at most ten items.",
        "int *p = a * b;",
    ]


@pytest.mark.parametrize(
    ("suffix", "text", "line"),
    [
        (".yaml", "# é\ndams:\n- {name: Kessel}\n- name: Harlow\n  height: 90.50\n  open: true\n", 4),
        (".toml", '# é\n[[dams]]\nname = "Kessel"\n[[dams]]\nname = "Harlow"\nheight = 90.50 # m\nopen = true\n', 5),
        (
            ".xml",
            '<!--é--><dams>\n<dams name="Kessel"/>\n<dams name="Harlow">\n<height>90.50</height>'
            "<open>yes</open></dams></dams>",
            3,
        ),
    ],
)
def test_trees_are_read_as_records_that_point_into_the_file(suffix, text, line):
    source = read(text, suffix)
    quote = source.quote(source.passages[-1])
    assert quote.reading.endswith("dams: name: Harlow; height: 90.50; open: yes")
    assert quote.line == line
    assert "Harlow" in quote.text
    assert "Kessel" not in quote.text


def test_text_among_tags_is_one_text():
    assert texts("<p>The dam holds <b>3</b> × 10<sup>6</sup> litres.</p>", ".xml") == [
        "p: The dam holds 3 × 10⁶ litres."
    ]


def test_a_template_is_read_line_by_line():
    assert texts("replicas: 3\nimage: {{ .Values.image }}\n", ".yaml") == ["replicas: 3", "image: {{ .Values.image }}"]


def test_entities_aliases_and_tags_are_never_followed(tmp_path):
    (tmp_path / "other.txt").write_text("Elsewhere")
    outside = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><a>Dam &e;</a>'
    assert texts(outside, ".xml") == ["a: Dam"]
    assert "red red" not in " ".join(texts('<!DOCTYPE a [<!ENTITY e "red">]>\n<a>&e; &e;</a>', ".xml"))
    assert texts("a: &x [1, 2]\nb: [*x, *x]\nc: !!python/name:os.sep word\n", ".yaml") == [
        "a: 1, 2; b: as in x, as in x; c: word"
    ]


@pytest.mark.parametrize(
    ("suffix", "text"), [(".yaml", "[" * 300), (".toml", "a = " + "[" * 300), (".xml", "<a>" * 300)]
)
def test_deep_trees_are_refused(suffix, text):
    with pytest.raises(UsageError, match="levels of nesting"):
        read(text, suffix)


def test_a_page_of_one_line_is_quoted_by_section():
    page = "<html><h1>Dams</h1><h2>Harlow</h2><p>It is red.</p><h2>Kessel</h2><p>It is grey.</p></html>"
    assert placed(page, ".html")[2::2] == [('section "Harlow"', "It is red."), ('section "Kessel"', "It is grey.")]
    assert placed(page.replace("><", ">\n<"), ".html")[2::2] == [("line 4", "It is red."), ("line 6", "It is grey.")]


def test_a_dump_of_one_line_is_quoted_by_url_or_record():
    pages = [{"url": f"https://dams.test/{name}", "content": "It is red."} for name in ("harlow", "kessel")]
    sources = read_file(json.dumps(pages).encode(), "dump.json", ".json")
    assert [source.quote(source.passages[0]).where for source in sources] == [page["url"] for page in pages]
    assert placed('{"harlow": {"m": 90}, "kessel": {"m": 75}}', ".json") == [
        ("harlow", "harlow: m: 90"),
        ("kessel", "kessel: m: 75"),
    ]
