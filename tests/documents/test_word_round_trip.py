"""Whatever the edits, and however Word has cut the runs: accepting gives the fixed text, and rejecting the original."""

import random
import re
import subprocess
from itertools import count, pairwise
from pathlib import Path

import pytest
from lxml import etree
from support import libreoffice
from support import word_files as files
from support.programs import program
from support.word_files import THEIRS, comments, editing, field, note, note_mark, paragraph, run, table, word_file

from corrigo import Finding, Fix, Loop, open_draft
from corrigo.documents.markdown import parse
from corrigo.documents.reading import read
from corrigo.documents.statements import statements

SHARED = sorted((Path(__file__).parents[3] / "shared/data/documents").glob("*.docx"))
WORDS = ["dam", "holds", "opened", "river", "1,250", "$4.2", "9%", "café", "😀", "a*b", "R&D", "<b>", "x_", "m|s", "湖"]
LOOKS = ["", "", "<w:b/>", "<w:i/>", '<w:color w:val="C00000"/>', '<w:sz w:val="21"/>']


class Writer:
    """Makes a document in which runs start and end anywhere, among all that Word puts between them."""

    def __init__(self, seed):
        self.pick, self.ids, self.notes = random.Random(seed), count(100), []

    def words(self, least=1, most=4):
        return " ".join(self.pick.choices(WORDS, k=self.pick.randint(least, most)))

    def runs(self, text, *, plain=False):
        edges = sorted({0, len(text), *(self.pick.randrange(len(text)) for _ in range(self.pick.randint(0, 5)))})
        pieces = [run(text[start:end], self.pick.choice(LOOKS)) for start, end in pairwise(edges)]
        return "".join(pieces if plain else map(self.dressed, pieces))

    def dressed(self, piece):
        id_ = next(self.ids)
        return self.pick.choice(
            [
                *[piece] * 8,
                f'<w:ins w:id="{id_}" {THEIRS}>{piece}</w:ins>',
                f'{piece}<w:del w:id="{id_}" {THEIRS}><w:r><w:delText>old</w:delText></w:r></w:del>',
                f'<w:bookmarkStart w:id="{id_}" w:name="b{id_}"/>{piece}<w:bookmarkEnd w:id="{id_}"/>',
                f'<w:proofErr w:type="spellStart"/>{piece}',
                f"{piece}{run('hidden', '<w:vanish/>')}",
                piece.replace("<w:t ", "<w:lastRenderedPageBreak/><w:t "),
                f"<w:sdt><w:sdtPr/><w:sdtContent>{piece}</w:sdtContent></w:sdt>",
            ]
        )

    def sentence(self, *, in_note=False):
        inner = self.runs(self.words())
        middle = self.pick.choice(
            [
                *[inner] * 4,
                f'<w:hyperlink r:id="link1">{inner}</w:hyperlink>',
                field('HYPERLINK "https://b.test/x_y"', inner),
                field("ADDIN ZOTERO_ITEM CSL_CITATION {}", self.runs("(Roe, 2020)", plain=True)),
                f'<w:ins w:id="{next(self.ids)}" {THEIRS}>{self.runs(self.words(2), plain=True)}</w:ins>',
            ]
        )
        mark = ""
        if not in_note and self.pick.random() < 0.2:
            self.notes.append(note(id_ := len(self.notes) + 1, self.sentence(in_note=True)))
            mark = note_mark(id_)
        start, end = self.runs(f"The dam is {self.words()} "), self.runs(f" {self.words()} wide.")
        return start + (inner if in_note else middle) + end + mark

    def block(self):
        text = run(" ").join(self.sentence() for _ in range(self.pick.randint(1, 3)))
        kind = self.pick.choice(["text", "text", "item", "table", "box"])
        if kind == "table":
            rows = [[self.runs(f"Town {name}"), self.runs(f"{self.pick.randint(10, 99)} km")] for name in "ABC"]
            return paragraph(text) + table(["Town", "Length"], *rows)
        if kind == "box":
            return paragraph(text, files.text_box(paragraph(self.sentence(in_note=True))))
        return paragraph(text, properties='<w:numPr><w:numId w:val="1"/></w:numPr>' if kind == "item" else "")

    def file(self):
        body = [self.block() for _ in range(3)]
        return word_file(*body, paragraph("End"), links=["https://a.test/dams"], footnotes="".join(self.notes))

    def check(self, draft):
        """Edits of the kinds that the fact check makes, in two rounds, and findings that stay."""
        found = []
        for claim in statements(draft)[:-1]:
            edges = [word.span() for word in re.finditer(r"\S+", claim.text.removesuffix("."))]
            first, last = sorted(self.pick.choices(edges, k=2))
            start, end = self.pick.choice([first[0], first[0], self.pick.randrange(*first)]), last[1]
            edits = self.pick.choice(
                [
                    claim.prose.replace(start, end, self.words()),
                    claim.prose.replace(*first, self.words(1, 1)),
                    claim.prose.replace(end, end, f" {self.words()}"),
                    claim.prose.replace(first[1], end, ""),
                    [claim.removal] if claim.removal and not draft.startswith("]: ", claim.at.start - 3) else [],
                    [],
                ]
            )
            at = claim.prose.span(start, end)
            found.append(Finding("odd", "Look.", severity="warning", at=at, fix=Fix(edits, "safe") if edits else None))
        return found[: self.pick.randint(1, 12)]


def seen(markdown):
    """The words of each paragraph and cell, with the marks of notes, and without the notes that lost theirs."""
    orphans = [label for label in re.findall(r"(?m)^(\[\^f\d+\]): ", markdown) if markdown.count(label) == 1]
    page = parse(re.sub(r"(?m)^(\[\^f\d+\]): .*", lambda line: "" if line[1] in orphans else line[0], markdown))
    lines = ([cell.at for cell in block.cells] or block.lines for block in page.prose)
    words = ([read(page, [at], citing=False).prose.text for at in own] for own in lines)
    return [own for own in words if any(own)], {*re.findall(r"\]\((http\S+?)\)", page.text)}


def revised(seed):
    writer = Writer(seed)
    draft = open_draft(writer.file())
    result = Loop([writer.check], fail_on="warning").run(draft)
    return draft, result, draft.revised(result)


@pytest.mark.parametrize("seed", range(50))
def test_random_edits_over_random_runs(seed):
    draft, result, revision = revised(seed)
    assert not revision.unwritten
    assert files.without_ours(revision.data) == files.without_ours(draft.data)
    assert seen(open_draft(revision.data).text) == seen(result.value)
    assert len(comments(revision.data)) == len(result.final.findings)
    ids = [(each.tag.endswith("}ins"), files.own(each, "id")) for each in tracked(revision.data)]
    assert len(ids) == len({*ids})


def tracked(data):
    found = (each for root in files.text_parts(data).values() for each in root.iter("{*}ins", "{*}del"))
    return [each for each in found if files.own(each, "author") == "Corrigo"]


def planted(data, most=12):
    """The file with wrong words in the place of some of its own, and the swaps that put those back."""
    roots, swaps = files.text_parts(data), {}
    texts = [each for root in roots.values() for each in root.iter("{*}t") if each.tag.rpartition("/")[2] == "main}t"]
    texts = [each for each in texts if re.search(r"[A-Za-z]{3}", each.text or "") and is_shown(each)]
    for number, each in enumerate(texts[:: len(texts) // most + 1]):
        word = re.search(r"[A-Za-z]{3,}", each.text)[0]
        each.text, swaps[f"wrong{number}x"] = each.text.replace(word, f"wrong{number}x", 1), word
    return files.packed(files.unpacked(data) | {name: etree.tostring(root) for name, root in roots.items()}), swaps


def is_shown(text):
    return not text.getparent().findall("{*}rPr/{*}strike") and next(text.iterancestors("{*}Fallback"), None) is None


@pytest.fixture(scope="module")
def office():
    soffice, python = program("soffice"), program("/usr/bin/python3")
    if subprocess.run([python, "-I", "-c", "import uno"], capture_output=True, check=False).returncode:
        program("python3-uno")
    return lambda wanted: libreoffice.resolved(python, soffice, wanted)


def test_libreoffice_accepts_and_rejects_our_changes(office):
    wanted, expected = [], []
    for name, right in [*((path.name, path.read_bytes()) for path in SHARED), ("made", Writer(1).file())]:
        wrong, swaps = planted(right) if name != "made" else (right, {"river": "lake"})
        draft = open_draft(wrong, name=name)
        revision = draft.revised(editing(swaps, re.findall(r"[A-Za-z]+", draft.text)[-1:]).run(draft))
        assert revision.changes >= len(swaps) > 0, name
        wanted += [(revision.data, "Accept"), (right, "Accept"), (revision.data, "Reject"), (wrong, "Reject")]
        expected.append((name, revision.comments))
    found = office(wanted)
    for index, (name, added) in enumerate(expected):
        accepted, right, rejected, wrong = found[4 * index : 4 * index + 4]
        assert accepted[0] == [text.replace("river", "lake") if name == "made" else text for text in right[0]], name
        assert rejected[0] == wrong[0], name
        assert len(accepted[1]) == len(right[1]) + added, name


def test_libreoffice_opens_and_undoes_random_changes(office):
    made = [revised(seed) for seed in range(4)]
    found = office([(data, "Reject") for draft, _, revision in made for data in (revision.data, draft.data)])
    assert [each and each[0] for each in found[::2]] == [each[0] for each in found[1::2]]
