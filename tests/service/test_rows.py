import csv
import io
import json

import pytest

from corrigo.core.errors import UsageError
from corrigo.core.limits import Limit
from corrigo.service import row_files
from corrigo.service.row_files import read_rows

TEXT, SOURCES, QUESTION = "Café, “two”\nlines.", ["It's one.", 'A "second" one.'], "Why?"
OURS = {"text": TEXT, "sources": SOURCES, "question": QUESTION}
NAMINGS = [
    OURS,
    {"response": TEXT, "retrieved_contexts": SOURCES, "user_input": QUESTION, "reference": "No."},
    {"answer": TEXT, "contexts": SOURCES, "question": QUESTION},
    {"actual_output": TEXT, "retrieval_context": SOURCES, "input": QUESTION, "context": None},
    {"actual_output": TEXT, "retrieval_context": None, "context": SOURCES, "input": QUESTION},
    {"actualOutput": TEXT, " Retrieval\u00a0Context": SOURCES, "INPUT": QUESTION},
]


def read(tmp_path, data, name="rows.jsonl"):
    (tmp_path / name).write_bytes(data)
    return [(row.error or row.text, row.sources, row.background) for row in read_rows(tmp_path / name)]


def as_csv(record, pack=json.dumps, **dialect):
    cells = [pack(value) if isinstance(value, list) else value for value in record.values()]
    csv.writer(out := io.StringIO(), **dialect).writerows([list(record), cells])
    return out.getvalue()


@pytest.mark.parametrize("record", NAMINGS)
def test_the_column_names_of_ragas_and_deepeval(tmp_path, record):
    expected = [(TEXT, SOURCES, {"question": QUESTION})]
    assert read(tmp_path, json.dumps(record).encode()) == expected
    assert read(tmp_path, json.dumps([record], indent=2).encode(), "rows.json") == expected
    assert read(tmp_path, as_csv(record).encode(), "rows.csv") == expected


@pytest.mark.parametrize("pack", [repr, lambda items: "[" + "\n ".join(map(repr, items)) + "]", "|".join])
def test_lists_as_pandas_numpy_and_deepeval_save_them(tmp_path, pack):
    assert read(tmp_path, as_csv(NAMINGS[3], pack, delimiter=";").encode("cp1252"), "rows.csv")[0][1] == SOURCES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_encodings_blank_lines_and_line_ends(tmp_path, encoding, end):
    line = json.dumps(OURS, ensure_ascii=False)
    found = read(tmp_path, f"{end}{line}{end}{line}{end}{end}".encode(encoding))
    assert found == [(TEXT, SOURCES, {"question": QUESTION})] * 2


def test_an_overlong_line_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(row_files, "ROW_SIZE", Limit(200, "bytes", "Split it."))
    long, short = json.dumps(OURS | {"text": "x" * 900}), json.dumps(OURS)
    found = read(tmp_path, f"{long}\n{short}\n{long}\n{short}\n".encode())
    assert ["more than 200 bytes" in text for text, _, _ in found] == [True, False, True, False]


def test_a_ragged_row_is_named_and_a_binary_file_is_refused(tmp_path):
    assert "rows.csv:3 has 3 cells" in read(tmp_path, b"text,sources\nA.,B.\nOne, two.,B.\nC.,D.\n", "rows.csv")[1][0]
    with pytest.raises(UsageError, match=r"rows\.xlsx"):
        read(tmp_path, b"PK\x03\x04\0\0\0\x08", "rows.xlsx")


def test_a_json_file_is_never_taken_for_a_table(tmp_path):
    with pytest.raises(UsageError, match="not JSON: a comment at line 1, column 1"):
        read(tmp_path, b'// rows\n[{"text": "A.", "sources": []}]', "rows.json")


def test_a_deep_row_costs_only_itself(tmp_path):
    deep = '{"text": "A.", "sources": [], "id": ' + "[" * 500 + "]" * 500 + "}"
    first, second = read(tmp_path, f"{deep}\n{json.dumps(OURS)}".encode())
    assert ("100 levels of nesting" in first[0], second[0]) == (True, TEXT)
