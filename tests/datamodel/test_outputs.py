import json
import re
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from support.cli import corrigo
from support.graphs import differences, listed_as_changed, loaded
from support.tables import DRAFT, ORDERS, croissant, read, trips, write

from corrigo.core.errors import UsageError
from corrigo.jobs.datamodel import datamodel
from corrigo.jobs.datamodel.output import folder
from corrigo.render.html import diagram

ODD = {
    "Order No": 'No`}) DETACH DELETE n; // "x"',
    "Order Date": "<b>Größe</b> & \\N",
    "Status": "_id",
    "Customer": "two\nlines",
    "City": "status",
    "Product": "\\u0060 %%{init}%%",
    "Category": "名前",
    "Qty": "=1+1",
}


def assert_counts_match(table, out, encoding="utf-8"):
    """Nodes are the table's distinct keys, and edges its distinct pairs of keys."""
    model, query = datamodel(table, out=out).run().unwrap(), loaded(out)
    rows, entities = read(table, encoding), {each["name"]: each for each in model["entities"]}

    def keys(name):
        found = [tuple(row[part] for part in entities[name]["key"]) or (n + 1,) for n, row in enumerate(rows)]
        return [key if all(key) else None for key in found]

    nodes = {}
    for name, each in entities.items():
        nodes.setdefault(each.get("label", name), set()).update(filter(None, keys(name)))
    assert dict(query("MATCH (n) RETURN label(n), count(*)")) == {label: len(found) for label, found in nodes.items()}
    pairs = {
        r["name"]: {pair for pair in zip(keys(r["from"]), keys(r["to"]), strict=True) if all(pair)}
        for r in model["relationships"]
    }
    assert dict(query("MATCH ()-[r]->() RETURN label(r), count(*)")) == {
        name: len(found) for name, found in pairs.items()
    }
    return query


def test_the_cypher_loads_the_table(tmp_path):
    query = assert_counts_match(ORDERS, tmp_path)
    bought = "MATCH (l:OrderLine)-[:PART_OF]->()-[:PLACED_BY]->(c {customerId: 'C04'}) RETURN c.city, sum(l.quantity)"
    assert query(bought) == [["Leeds", sum(int(row["Qty"]) for row in read() if row["Customer ID"] == "C04")]]


def test_a_row_that_disagrees_keeps_its_value_and_only_a_gap_is_filled(tmp_path):
    rows = read()
    rows[9]["City"] = ""
    datamodel(write(tmp_path / "orders.csv", rows), out=tmp_path).run()
    assert differences(tmp_path, {None: rows}) == listed_as_changed(tmp_path) == {(None, 10, "City")}
    both = "MATCH (l:OrderLine)-->()-->(c:Customer) WHERE l.cityInSource IS NOT NULL RETURN l.cityInSource, c.city"
    assert loaded(tmp_path)(both) == [["Leds", "Leeds"]]


def test_a_row_without_a_node_of_its_own_keeps_its_value_too(tmp_path):
    rows = [{name: row[name] for name in ("Customer ID", "Customer", "City", "SKU", "Product")} for row in read()]
    datamodel(write(tmp_path / "bought.csv", rows), out=tmp_path).run()
    assert differences(tmp_path, {None: rows}) == set()
    both = "MATCH (s:CityInSource)-->(c:Customer) RETURN s._row, s.cityInSource, c.city"
    assert loaded(tmp_path)(both) == [[50, "Leds", "Leeds"]]


def test_drawing_prints_nothing_of_the_font_library(tmp_path):
    code = f"import corrigo; corrigo.datamodel({str(ORDERS)!r}, out={str(tmp_path)!r}).run()"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr == ""


def test_roles_that_disagree_are_listed_or_else_kept_apart(tmp_path):
    model = datamodel(write(tmp_path / "trips.csv", rows := trips(200))).run().value
    lone = {"end_station": "S00", "end_name": "Stop A", "end_docks": "99"}
    for changed, rounds in ((rows[:1], 1), (rows[:30], 2)):
        for row in changed:
            row |= lone
        run = datamodel(write(tmp_path / "trips.csv", rows), out=tmp_path).run(model)
        assert (run.status, len(run.rounds)) == ("passed", rounds)
        assert differences(tmp_path, {None: rows}) == listed_as_changed(tmp_path) == set()


def test_the_page_has_the_drawing_of_the_files(tmp_path):
    lines = "link Order to Customer many-to-many\nrename Qty to units\n\n"
    page = corrigo("datamodel", ORDERS, "--interactive", "--out", tmp_path, "--format", "html", stdin=lines).out
    drawn = [b64decode(each) for each in re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)]
    files = [(tmp_path / f"round-{n}.svg").read_bytes() for n in (1, 2, 3)]
    assert set(drawn) == set(files)
    assert [(b'stroke="#b45309"' in each, b"#fde9b8" in each) for each in files] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_two_roles_load_as_the_same_nodes(tmp_path):
    query = assert_counts_match(write(tmp_path / "trips.csv", trips()), tmp_path / "out")
    assert query("MATCH (s:Station) WHERE s.name IS NOT NULL RETURN count(*)") == [[12]]


def test_rows_that_nothing_identifies_are_numbered(tmp_path):
    rows = [{name: row[name] for name in ("Customer ID", "Customer", "Qty")} for row in read()]
    assert_counts_match(write(tmp_path / "sales.csv", rows), tmp_path / "it's out")


@pytest.mark.parametrize(
    "name", ["northwind_orders", "nycflights13", "customer_orders", "la_crime_sample", "dataco_sample"]
)
def test_public_tables_load(shared, tmp_path, name):
    assert_counts_match(shared / "data" / "tables" / f"{name}.csv", tmp_path, "latin-1")


def test_odd_names_and_cells_stay_what_they_are(tmp_path):
    odd_cell = 'a "b" \\"; 50%5C\nnext\\'
    rows = [
        {ODD.get(name, name): cell.replace("Teapot", "x").replace("Milk jug", odd_cell) for name, cell in row.items()}
        for row in read()
    ]
    query = assert_counts_match(write(tmp_path / "odd.csv", rows), tmp_path / "out")
    assert odd_cell in query("MATCH (n:Product {sku: 'P303'}) RETURN n")[0][0].values()
    drawn = "".join(ElementTree.parse(tmp_path / "out" / "round-1.svg").getroot().itertext()).replace("\u200b", "")
    assert [name for name in ODD.values() if name.replace("\n", "\\n") not in drawn] == []
    diagram = (tmp_path / "out" / "model.mmd").read_text(encoding="utf-8")
    assert not set("<`%&\\") & set(diagram)
    assert all(line.count('"') in (0, 2) for line in diagram.splitlines())
    assert 'row.`No``}) DETACH DELETE n; // "x"`' in (tmp_path / "out" / "load.neo4j.cypher").read_text(
        encoding="utf-8"
    )


def test_odd_names_in_a_users_model_stay_names(tmp_path):
    draft = json.loads(
        json.dumps(datamodel(ORDERS).run().value)
        .replace('"name": "Customer"', '"name": "a` b"')
        .replace('"to": "Customer"', '"to": "a` b"')
    )
    draft["relationships"][0]["name"] = "ORDER"
    draft["entities"][1]["attributes"][1]["name"] = "_label"
    assert datamodel(ORDERS, out=tmp_path).run(draft).status == "passed"
    assert loaded(tmp_path)("MATCH (n:`a`` b`) RETURN count(*)") == [[10]]


def test_cypher_from_metadata_alone_loads_the_table_when_it_comes(tmp_path):
    path = croissant(tmp_path / "m.json", ("sales", ["amount", "Customer Id", "Customer Name"]))
    datamodel(path, out=tmp_path).run()
    (tmp_path / "load.rows.csv").write_text("amount,Customer Id,Customer Name\n1,a,Ada\n1,a,Ada\n2,b,Bo\n")
    assert dict(loaded(tmp_path)("MATCH (n) RETURN label(n), count(*)")) == {"Sale": 3, "Customer": 2}


def test_every_round_has_pictures_with_its_changes_highlighted(tmp_path):
    result = corrigo("datamodel", ORDERS, "--draft", DRAFT, "--out", tmp_path, "--format", "json")
    assert result.code == 0
    assert json.loads((tmp_path / "model.json").read_text()) == result.runs[0]["value"]
    assert all((tmp_path / f"round-{n}.png").read_bytes().startswith(b"\x89PNG") for n in (1, 2, 3))
    assert ["#fde9b8" in (tmp_path / f"round-{n}.svg").read_text() for n in (1, 2, 3)] == [False, True, True]
    boxes = [line for line in (tmp_path / "round-2.dot").read_text().splitlines() if "<TABLE" in line]
    assert ["#fde9b8" in box for box in boxes] == [True, False, False, True]
    assert result.runs[0]["rounds"][-1]["details"]["mermaid"] == (tmp_path / "model.mmd").read_text()


def test_without_the_extra_there_is_dot_and_the_install_line(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "find_spec", lambda name: None)
    result = corrigo("datamodel", ORDERS, "--out", tmp_path)
    assert (result.code, [path.name for path in tmp_path.glob("round-*")]) == (0, ["round-1.dot"])
    assert "pip install" in result.err
    assert "pygraphviz" in result.err
    monkeypatch.setattr(diagram, "find_spec", lambda name: None)
    assert "<li>Order PLACED_BY Customer, many-to-one</li>" in corrigo("datamodel", ORDERS, "--format", "html").out


def test_a_failed_run_leaves_no_cypher_and_nothing_of_an_earlier_run(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    datamodel(ORDERS, out=tmp_path).run(DRAFT)
    assert corrigo("datamodel", ORDERS, "--draft", DRAFT, "--out", tmp_path, "--max-repairs", "0").code == 1
    assert {path.stem for path in tmp_path.iterdir()} == {"notes", "model", "round-1", "data-errors"}


def test_likely_errors_are_listed_as_text_that_no_spreadsheet_runs(tmp_path):
    rows = [row | {"City": row["City"].replace("Leds", "=2+3")} for row in read()]
    datamodel(write(tmp_path / "orders.csv", rows), out=tmp_path).run()
    assert read(tmp_path / "data-errors.csv", "utf-8-sig") == [
        {"line": "51", "column": "City", "found": "'=2+3", "expected": "Leeds", "key": "Customer ID = C04"}
        | {"load": "kept", "table": "orders.csv", "kept_as": "OrderLine.cityInSource"}
    ]


def test_the_input_is_never_replaced(tmp_path):
    with pytest.raises(UsageError, match="would replace"):
        datamodel(write(tmp_path / "load.rows.csv", read()), out=tmp_path)


def test_an_output_folder_that_is_a_file(tmp_path):
    (tmp_path / "out").touch()
    result = corrigo("datamodel", ORDERS, "--out", tmp_path / "out")
    assert result.code == 2
    assert "Cannot write to" in result.err
