"""One suite for SQLite and PostgreSQL."""

import json
import sqlite3
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from support.postgres import PASSWORD

from corrigo import Finding, Loop, Report, UsageError, chain
from corrigo.core.context import current
from corrigo.core.errors import ModelError, RunBusy, StoreError, UnknownRun
from corrigo.core.journal import AlreadyDecided
from corrigo.core.records import Choice, Decision, Start
from corrigo.store import Store, schema
from corrigo.store.connection import Connection

FINE = Loop([lambda draft: Report()])
WAITS = replace(FINE, approve=True)


def sql(address, statement):
    connection = Connection(address)
    try:
        return connection.write(lambda execute: (cursor := execute(statement)).description and cursor.fetchall())
    finally:
        connection.close()


@pytest.mark.parametrize("text", ["plain", "'); DROP TABLE corrigo_runs; -- %s ?", "\0 \ud800 🌊\r\n"])
def test_a_record_comes_back_whole(store, store_address, text):
    run = Loop([lambda draft: [Finding("odd", text)]]).run(text, name=text, store=store)
    with Store(store_address) as other:
        assert other.get(run.id[:6]).to_dict() == run.to_dict()
        assert [(entry.id, entry.name, entry.status) for entry in other.list()] == [(run.id, text, "failed")]
    assert store.entries(run.id) == {}


@pytest.mark.parametrize("repair", [lambda draft, *_: f"{draft}.", lambda draft, *_: draft[::-1]])
def test_a_stored_run_takes_the_same_steps_as_any_other(store, repair):
    def dots(draft):
        return Report(score=min(draft.count(".") / 2, 1))

    first = Loop([dots], produce=str.upper, repair=repair, pass_at=1, max_repairs=3)
    loop = chain(first, replace(first, produce=lambda _: "cd", max_repairs=1))
    stored, plain = (loop.run("ab", store=each).to_dict() | {"id": 0, "created": 0} for each in (store, None))
    assert (stored, len(stored["rounds"]) > 1) == (plain, True)


def test_the_library_stores_nothing_unless_given_a_store(corrigo_home):
    FINE.run("x")
    assert list(corrigo_home.iterdir()) == []


def test_listing_is_newest_first_and_filters(store):
    ids = [loop.run("x", store=store).id for loop in (FINE, WAITS, replace(FINE, job="other"))]
    assert [entry.id for entry in store.list()] == ids[::-1]
    assert [entry.id for entry in store.list(limit=1, offset=1) + store.list(status="waiting")] == [ids[1]] * 2
    assert [entry.id for entry in store.list(job="other")] == ids[2:]


def test_an_id_must_name_one_run(store):
    for id in ("abcd01", "abcd02"):
        store.begin(Start(id=id, job="x", input=""))
    with pytest.raises(UsageError, match="Several runs"):
        store.load("abcd")
    for id in ("abce", "%", "", "../x", "\0"):
        with pytest.raises(UnknownRun):
            store.load(id)


def test_a_claim_shows_who_is_running_and_keeps_others_out(store, store_address):
    store.begin(start := Start(job="custom", input="x"))
    with Store(store_address) as other:
        with store.claim(start.id):
            assert [each.list()[0].status for each in (store, other)] == ["running"] * 2
            for attempt in (lambda: FINE.resume(start.id, store=other), lambda: store.delete(start.id)):
                with pytest.raises(RunBusy):
                    attempt()
            assert other.prune(0, unfinished=True) == 0
        assert [entry.id for entry in other.list(status="interrupted")] == [start.id]
        assert FINE.resume(start.id, store=other).status == "passed"


def test_a_claim_outwaits_one_who_only_looks_whether_the_run_is_free(store, store_address, monkeypatch):
    with Store(store_address) as other, ExitStack() as looking:
        looking.enter_context(other.claim("abcd"))
        monkeypatch.setattr(time, "sleep", lambda _: looking.close())
        with store.claim("abcd"):
            assert other.is_running("abcd")


def test_a_damaged_record_is_named_and_can_be_deleted(store, store_address):
    run = FINE.run("x", store=store)
    sql(store_address, "UPDATE corrigo_runs SET record = '{'")
    with pytest.raises(StoreError, match=f"{run.id} is damaged"):
        store.get(run.id)
    assert store.delete(run.id) == run.id


def test_a_damaged_journal_is_named(store, store_address):
    store.begin(start := Start(job="custom", input="x"))
    store.note(start.id, {"checkpoint": {}})
    sql(store_address, "UPDATE corrigo_journal SET value = '{'")
    with pytest.raises(StoreError, match=f"{start.id} is damaged"):
        FINE.resume(start.id, store=store)


def test_resume_repeats_no_finished_work(store):
    done, broken = [], {"b2", "d2.."}

    async def step(name):
        async def work():
            if name in broken:
                broken.remove(name)
                raise ModelError("Down.")
            done.append(name)
            current().usage.model_calls += 1
            return (name,)

        assert await current().once(name, work) == [name]

    async def produce(topic):
        await step("b1")
        await step("b2")
        return f"{topic}: {current().background['question']}"

    async def nested(draft):
        dots = "." * draft.count(".")
        await step(f"d1{dots}")
        await step(f"d2{dots}")
        return Report(score=len(dots) / 2, details={"input": current().input})

    def plain(draft):
        done.append("a")
        return []

    second = Loop([nested], produce=produce, repair=lambda draft, *_: f"{draft}.", pass_at=1, stage="two")
    loop = chain(Loop([plain], produce=str.upper), second)
    with pytest.raises(ModelError) as first:
        loop.run("x", background={"question": "why"}, store=store)
    with pytest.raises(ModelError):
        loop.resume(first.value.run.id, store=store)
    with pytest.raises(UsageError, match="Use the loop that started it"):
        chain(FINE).resume(first.value.run.id, store=store)
    run = loop.resume(first.value.run.id, store=store)
    assert done == ["a", "b1", "b2", "d1", "d2", "d1.", "d2.", "d1..", "d2.."]
    assert (run.id, run.status, run.value, run.usage.model_calls) == (first.value.run.id, "passed", "X: why..", 8)
    assert [round_.stage for round_ in run.rounds] == ["custom", "two", "two", "two"]
    assert loop.resume(run.id, store=store).to_dict() == run.to_dict()


def test_once_is_no_cache_and_serves_a_loop_inside_a_check(store):
    calls, down = [], [True]

    async def work():
        calls.append(1)
        return len(calls)

    async def inner(draft):
        return Report(details={"got": [await current().once("same", work) for _ in range(2)]})

    async def outer(draft):
        report = (await Loop([inner]).arun(draft)).final
        if down and down.pop():
            raise ModelError("Down.")
        return report

    with pytest.raises(ModelError) as raised:
        Loop([outer]).run("x", store=store)
    assert Loop([outer]).resume(raised.value.run.id, store=store).final.details == {"got": [1, 2]}
    assert len(calls) == 2


def test_of_many_decisions_at_once_exactly_one_counts(store, store_address):
    run = WAITS.run("x", store=store)

    def decide(number):
        with Store(store_address) as own:
            try:
                return WAITS.decide(run.id, Decision(number % 2 == 0, by=str(number)), store=own)
            except AlreadyDecided:
                return None

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(decide, range(8)))
    assert store.get(run.id).to_dict() == winner.to_dict()


def test_a_decision_that_cannot_be_applied_leaves_the_run_waiting(store):
    run = WAITS.run("x", store=store)
    with pytest.raises(UsageError, match="no edit 7"):
        WAITS.decide(run, Decision(True, choices=[Choice(7, "accept")]), store=store)
    assert store.get(run.id).status == "waiting"


def test_pruning_spares_new_and_unfinished_runs(store, monkeypatch):
    with monkeypatch.context() as earlier:
        moment = time.time() - 10 * 86_400
        earlier.setattr(time, "time", lambda: moment)
        FINE.run("old", store=store)
        WAITS.run("old", store=store)
        store.begin(start := Start(job="x", input="old"))
        store.note(start.id, {"key": "old"})
    new = FINE.run("new", store=store)
    assert [store.prune(11), store.prune(9), store.prune(9, unfinished=True)] == [0, 1, 2]
    assert ([entry.id for entry in store.list()], store.entries(start.id)) == ([new.id], {})


def test_many_first_users_make_one_schema(store_address):
    def use(_):
        with Store(store_address) as store:
            FINE.run("x", store=store)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(use, range(6)))
    assert sql(store_address, "SELECT COUNT(*) FROM corrigo_runs") == [(6,)]


def test_a_store_of_the_first_version_is_read(store_address, monkeypatch):
    with monkeypatch.context() as first:
        first.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:1])
        start = {"id": "abcd", "created": "2026-01-01T00:00:00+00:00", "job": "custom", "input": "x"}
        sql(
            store_address,
            f"INSERT INTO corrigo_runs VALUES ('abcd','custom','null','running',1,1,'{json.dumps(start)}',NULL)",
        )
    with Store(store_address) as store:
        assert FINE.resume("abcd", store=store).value == "x"


def test_a_migration_is_all_or_nothing_and_a_newer_store_is_refused(store, store_address, monkeypatch):
    run, known = FINE.run("x", store=store), schema.MIGRATIONS
    step = ["ALTER TABLE corrigo_runs ADD COLUMN tag TEXT", "UPDATE corrigo_runs SET tag = job"]
    monkeypatch.setattr(schema, "MIGRATIONS", [*known, [*step, "NONSENSE"]])
    with pytest.raises(StoreError):
        Store(store_address).ping()
    monkeypatch.setattr(schema, "MIGRATIONS", [*known, step])
    assert sql(store_address, "SELECT id, tag FROM corrigo_runs") == [(run.id, "custom")]
    monkeypatch.setattr(schema, "MIGRATIONS", known)
    with pytest.raises(StoreError, match="Upgrade Corrigo"):
        Store(store_address).ping()


def test_sqlite_files_are_their_owners_alone_and_deleted_text_is_gone(tmp_path):
    with Store(tmp_path / "new" / "runs.db") as store:
        run = FINE.run("a confidential word " * 999, store=store)
        paths = [tmp_path / "new", *(tmp_path / "new").rglob("*")]
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}
        store.delete(run.id)
        assert not any(b"confidential" in path.read_bytes() for path in paths if path.is_file())


def test_postgres_tables_are_their_owners_alone(postgres):
    import psycopg

    with psycopg.connect(address := postgres.new_database(), autocommit=True) as connection:
        connection.execute("ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC")
    assert sql(address, "SELECT has_table_privilege('public', 'corrigo_runs', 'SELECT')") == [(False,)]


def test_a_full_disk_is_named_and_the_result_survives(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 40")
        return connection

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with Store(tmp_path / "runs.db") as store:
        kept = FINE.run("small", store=store)
        with pytest.raises(StoreError, match="disk is full") as raised:
            FINE.run("large " * 15_000, store=store)
        assert (raised.value.run.status, store.get(kept.id).value) == ("passed", "small")


def test_a_lost_database_is_named_the_result_survives_and_the_store_comes_back(postgres):
    def pull_the_plug(draft):
        postgres.stop()
        return []

    with Store(postgres.new_database()) as store:
        try:
            with pytest.raises(StoreError, match=r"postgresql://127\.0\.0\.1") as raised:
                Loop([pull_the_plug]).run("x", store=store)
        finally:
            postgres.start()
        assert (raised.value.run.status, PASSWORD in str(raised.value)) == ("passed", False)
        assert FINE.resume(raised.value.run.id, store=store).status == "passed"
        with postgres.down():
            pass
        assert len(store.list()) == 1


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    (path := tmp_path / "notes.md").write_text("My notes.")
    with pytest.raises(StoreError, match="not a database"):
        Store(path).list()
    assert Path(path).read_text() == "My notes."


@pytest.mark.parametrize(
    "url",
    [
        "mysql://u:sec@127.0.0.1/d",
        "postgres://u:a@sec@127.0.0.1/d",
        "postgres://u:sec/ret@127.0.0.1/d",
        "postgres://u:sec%@127.0.0.1/d",
    ],
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(UsageError) as raised:
        Store(url)
    assert "sec" not in str(raised.value)
