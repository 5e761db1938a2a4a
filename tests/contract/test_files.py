"""Contracts and inputs as people save them, and past their limits."""

import json

import docx
import pytest
from support.invoices import CONTRACT, EMAIL, RIGHT

from corrigo import Rubric, UsageError
from corrigo.jobs.contract import Contract, contract, schema_check
from corrigo.jobs.structured import text_in
from corrigo.testing import ScriptedModel

YAML = "outputs:\n  city:\n    enum: [Köln, 😀]\n  total: {type: number, min: 0.5}\n"
DATA = {"outputs": {"city": {"enum": ["Köln", "😀"]}, "total": {"type": "number", "min": 0.5}}}
JSON = json.dumps(DATA, indent="\t")


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.YML", YAML.replace("\n", "\r")),
        ("c.yaml", YAML.replace("  ", "\t")),
        ("c.yaml", YAML.replace(" ", "\xa0")),
        ("c.yaml", YAML.replace("Köln", "“Köln”").replace("0.5", ".5")),
        ("c.yaml", f"```yaml\n{YAML}```\n"),
        ("c.txt", JSON),
        ("c.json", f"```json\n{JSON}\n```"),
        ("c.JSON", f"// For the shop.\n{JSON[:-1]},}}"),
    ],
)
def test_a_contract_reads_the_same_however_it_was_saved(tmp_path, name, text):
    assert Contract.of(saved(tmp_path, name, text)).schema == Contract.of(DATA).schema


FORKS = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {"type": "string"}}
NAMED_FORKS = {f"d{n}": {"$anchor": f"d{n}", "allOf": [{"$ref": f"#d{n + 1}"}] * 2} for n in range(40)}
BROKEN = {
    "deep.json": ('{"items":' * 100_000, "line 1: the contract is nested more than 100 levels"),
    "deep.yaml": ("- " * 900_000, "more than 100 levels"),
    "long.yaml": (f"description: &a {'x' * 100_000}\nenum: [{'*a,' * 1000}]", "aliases written out, has more than"),
    "huge.yaml": ("a" * 2_000_001, "more than 2,000,000 bytes"),
    "circle.json": ('{"anyOf": [{"type": "string"},\n{"$ref": "#"}]}', "line 2: .* leads back to itself"),
    "forks.json": (json.dumps({"$ref": "#/$defs/d0", "$defs": FORKS}), "more than 10,000 subschemas"),
    "anchor.json": ('{"$anchor": "a", "anyOf": [{"type": "string"},\n{"$ref": "#a"}]}', "line 2: .* leads back"),
    "dynamic.json": ('{"$dynamicAnchor": "a", "allOf": [{"$dynamicRef": "#a"}]}', "leads back"),
    "urn.json": ('{"$id": "urn:x:a", "$defs": {"b": {"$ref": "urn:x:a"}}, "$ref": "#/$defs/b"}', "leads back"),
    "ids.json": (
        '{"$ref": "x/a", "$defs": {"a": {"$id": "x/a", "$ref": "b"}, "b": {"$id": "x/b", "not": {"$ref": "a"}}}}',
        "leads back",
    ),
    "dependent.json": ('{"dependentSchemas": {"a": {"$ref": "#"}}}', "leads back"),
    "named-forks.json": (json.dumps({"$ref": "#d0", "$defs": NAMED_FORKS}), "more than 10,000 subschemas"),
    "format.json": ('{"items": {"enum": ["\\ud83d\\ude00"],\n"format": "emial"}}', "line 2: .* Did you mean email"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_contract_that_would_run_away_or_check_nothing_is_refused(tmp_path, name):
    with pytest.raises(UsageError, match=BROKEN[name][1]):
        Contract.of(saved(tmp_path, name, BROKEN[name][0]))


def test_python_data_is_measured_before_it_is_walked():
    circle, doubled = {}, []
    circle["items"] = circle
    for _ in range(60):
        doubled = [doubled, doubled]
    with pytest.raises(UsageError, match="more than 100 levels"):
        Contract.of(circle)
    with pytest.raises(UsageError, match="more than 50,000 values"):
        Contract.of({"enum": doubled})
    with pytest.raises(UsageError, match="more than 100 levels"):
        schema_check(circle, dict)


@pytest.mark.parametrize("itself", ["#", "#node", "tree.json"])
def test_a_fault_deep_in_a_recursive_union_fails_without_blowing_up(itself):
    nodes = [{"type": "object", "properties": {"op": {"const": op}, "x": {"$ref": itself}}} for op in "abc"]
    terms = {"$id": "https://a.test/tree.json", "$anchor": "node", "anyOf": [*nodes, {"type": "integer"}]}

    def nested(depth, leaf):
        return {"op": "c", "x": nested(depth - 1, leaf)} if depth else leaf

    assert schema_check(nested(40, 1), terms)
    assert schema_check(nested(2, "z"), terms).violations == ['x.x: must be an integer or an object, not "z"']
    assert "too deep" in schema_check(nested(40, "z"), terms).violations[0]


def test_a_pattern_that_backtracks_without_end_is_a_violation():
    assert "takes too long" in schema_check("a" * 50 + "!", {"pattern": r"^(?=a)(a|aa)+\1$"}).violations[0]


def test_json_text_is_read_under_a_schema_that_names_no_type():
    assert schema_check('{"a": 1}', {"required": ["b"]}).violations == ["b: is missing"]
    assert schema_check('{"a": 1,\n"b": x}', dict).violations[0].endswith("(line 2)")


def test_a_number_with_an_exponent_is_found_in_a_json_input():
    loop = contract({"outputs": {"total": "number"}}, model=ScriptedModel({"total": 1250.5}))
    assert loop.run('{"total": 1.2505e3}').status == "passed"


def test_a_word_document_is_known_by_its_content(tmp_path):
    document = docx.Document()
    document.add_paragraph(EMAIL)
    document.save(tmp_path / "download")
    document.save(tmp_path / "our style guide.DOCX")
    assert schema_check(RIGHT, CONTRACT, source=text_in(tmp_path / "download"))
    assert EMAIL in Rubric.brand_voice(str(tmp_path / "our style guide.DOCX")).criteria
    with pytest.raises(UsageError, match="Cannot read"):
        Rubric.brand_voice(str(tmp_path / "no such guide.md"))
