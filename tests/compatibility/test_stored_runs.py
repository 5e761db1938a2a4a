"""A record of format 1 and a store of schema 1, as the first release wrote them. Every release must take them up.

Never write run-1.json or the store-1 files anew. Add files beside them for a new format or schema.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema_rs
import pytest
from support import record_schema
from support.chat_servers import ChatServer
from support.cli import corrigo
from support.postgres import postgres, store_address  # noqa: F401

from corrigo import Run, Store

HERE = Path(__file__).parent
RIGHT = "The Harlow Dam opened in 1961."
FILES = {
    "report.md": "The Harlow Dam opened in 1971. Tourists adore the nearby vineyards.\n",
    "dam.md": f"{RIGHT} It is 90 metres tall.\n",
    "year.json": '{"type": "object", "properties": {"year": {"type": "integer"}}, "required": ["year"]}',
    "dams.csv": "dam_id,name,year\n1,Harlow,1961\n2,Brill,1974\n3,Stow,1961\n",
}
NAMES = ["finished", "waiting", "interrupted", "extract", "ask", "write", "enhance", "datamodel"]
IDS = {name: f"{number}" * 16 for number, name in enumerate(NAMES, 1)}


def record():
    return json.loads((HERE / "run-1.json").read_text("utf-8"))


def restored(address, folder, monkeypatch, dump="store-1.sql"):
    """The store, with the files that its runs were started on."""
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CORRIGO_STORE", address)
    script = (HERE / dump).read_text("utf-8").replace("/project", folder.as_posix())
    if address.startswith("postgres"):
        import psycopg

        with psycopg.connect(address, autocommit=True) as connection:
            connection.execute(script)
    else:
        Path(address).parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(address)) as connection:
            connection.executescript(script)


def lost(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for key in old for each in lost(old[key], new.get(key, ...), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for n, item in enumerate(old) for each in lost(item, new[n], f"{path}/{n}")]
    return [] if old == new else [path]


def ended(*arguments):
    result = corrigo("runs", *arguments, "--format", "json")
    assert result.code != 2, result.err
    jsonschema_rs.validate(record_schema.published(closed=True), result.runs[0])
    return result.runs[0]


def test_a_record_of_format_1_is_read_whole_and_meets_the_schema():
    assert lost(record(), Run.from_dict(record() | {"a_later_key": 1}).to_dict()) == []
    jsonschema_rs.validate(record_schema.published(closed=True), record())


def test_the_record_keeps_its_keys_and_codes():
    before, now = json.loads((HERE / "record-keys.json").read_text("utf-8")), record_schema.made()
    parts = {"Run": now, **now["$defs"]}
    for part, keys in before.items():
        for key, codes in keys.items():
            assert {*codes} <= {*parts[part]["properties"][key].get("enum", ())}


def test_the_store_opens_whole_and_its_waiting_run_can_be_approved(store_address, tmp_path, monkeypatch):  # noqa: F811
    restored(str(store_address), tmp_path, monkeypatch)
    with Store(store_address) as store:
        statuses = {entry.id: entry.status for entry in store.list()}
        assert statuses == dict(zip(IDS.values(), ["passed", "waiting", *["interrupted"] * 6], strict=True))
        assert lost(record(), store.get(IDS["finished"]).to_dict()) == []
    for kind in "text", "sarif", "html":
        assert "1971" in corrigo("runs", "show", IDS["waiting"], "--format", kind).out
    run = ended("approve", IDS["waiting"], "--reword", "1=1961 already")
    assert len(run["rounds"]) == 3
    assert (tmp_path / "report.md").read_text() == FILES["report.md"].replace("1971", "1961 already")


def test_an_interrupted_fix_goes_on_from_its_checkpoint_and_writes(tmp_path, monkeypatch):
    restored(str(tmp_path / "old.db"), tmp_path, monkeypatch)
    # A first round that was made again would quote this.
    (tmp_path / "dam.md").write_text(FILES["dam.md"].replace("opened", "was opened"))
    run = ended("resume", IDS["interrupted"])
    assert run["rounds"][0]["claims"][0]["evidence"][0]["text"] == RIGHT
    assert (tmp_path / "report.md").read_text() == run["value"] == FILES["report.md"].replace("1971", "1961")


def test_runs_that_were_killed_at_any_step_are_finished_and_written(store_address, tmp_path, monkeypatch):  # noqa: F811
    """Each document is named for what its run's process had last stored, or was doing, when it died."""
    restored(str(store_address), tmp_path, monkeypatch, "store-1-killed.sql")
    rounds = {"section1.md": 2, "check2.md": 2, "end1.md": 2, "write.md": 2, "produce1.md": 3, "waiting.md": 2}
    for name in rounds:
        (tmp_path / name).write_bytes(b"The Harlow Dam opened in 1971.\n")
    for entry in corrigo("runs", "list", "--format", "json").runs:
        assert entry["status"] == ("waiting" if entry["name"] == "waiting.md" else "interrupted")
        run = ended("approve" if entry["status"] == "waiting" else "resume", entry["id"])
        assert (run["status"], len(run["rounds"])) == ("passed", rounds.pop(entry["name"]))
        assert (tmp_path / entry["name"]).read_text() == f"{RIGHT}\n"
    assert (rounds, len(corrigo("runs", "list", "--status", "passed", "--format", "json").runs)) == ({}, 6)


def reply_to(prompt):
    if '"year"' in prompt:
        return {"year": 1961}
    return {"reasoning": "It is clear.", "score": 9, "gaps": []} if "JSON" in prompt else RIGHT


@pytest.mark.parametrize("job", NAMES[3:])
def test_each_jobs_stored_options_still_run_and_its_record_meets_the_schema(job, tmp_path, monkeypatch):
    restored(str(tmp_path / "old.db"), tmp_path, monkeypatch)
    with ChatServer(reply_to) as model:
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        run = ended("resume", IDS[job])
    assert run["rounds"] and run["value"]
    if job == "extract":
        assert (run["value"], len(run["rounds"]), len(model.requests)) == ({"year": 1961}, 2, 1)


def test_runs_of_the_first_release_are_listed_by_title_and_found(store_address, tmp_path, monkeypatch):  # noqa: F811
    restored(str(store_address), tmp_path, monkeypatch)
    with Store(store_address) as store:
        assert store.list(status="passed")[0].title.startswith("The Harlow Dam opened")
        assert {entry.id for entry in store.list(search="HARLOW report.md")} == {IDS["finished"], IDS["waiting"]}
        assert store.list(search="harlow _") == []
        assert lost(record(), store.get(IDS["finished"]).to_dict()) == []
