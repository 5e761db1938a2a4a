import asyncio
import json
import os
import secrets
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from support.cli import corrigo
from support.programs import SCRIPTED, running, until
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from corrigo.core.errors import UsageError
from corrigo.service.jobs import facts
from corrigo.service.runs import Service
from corrigo.service.settings import Settings
from corrigo.store import Store
from corrigo.worker import workflow, working

SOURCE = "The Harlow Dam opened in 1961."


class Cluster:
    def __init__(self, address, store, folder):
        self.address, self.store, self.queue = address, store, secrets.token_hex(4)
        self.rows, self.out = folder / "rows.jsonl", folder / "out.jsonl"
        self.flags = ["--temporal", address, "--task-queue", self.queue, "--store", store]

    def batch(self, texts):
        rows = [{"id": f"row-{n}", "text": text, "sources": [SOURCE]} for n, text in enumerate(texts)]
        self.rows.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return ["batch", self.rows, "--out", self.out, "--fix", *self.flags]

    @contextmanager
    def worker(self, *flags, seconds=0):
        command = [*SCRIPTED, "worker", *self.flags, "--concurrency", 3, *flags]
        with running(command, "Working on", env=os.environ | {"JUDGE_SECONDS": str(seconds)}) as process:
            yield process

    def results(self):
        lines = self.out.read_text().splitlines(keepends=True) if self.out.exists() else []
        return [json.loads(line) for line in lines if line.endswith("\n")]

    def stored(self, status=None):
        with Store(self.store) as store:
            return store.list(status=status, limit=1000)

    def histories(self):
        async def fetch():
            client = await Client.connect(self.address)
            handles = [client.get_workflow_handle(f"corrigo-{entry.id}") for entry in self.stored()]
            return [(await handle.fetch_history()).events for handle in handles]

        return asyncio.run(fetch())


@pytest.fixture
def cluster(temporal, postgres, tmp_path):
    return Cluster(temporal, postgres.new_database(), tmp_path)


def attempts(events):
    return max(event.activity_task_started_event_attributes.attempt for event in events)


def test_a_worker_reads_the_batchs_knowledge_base(cluster, tmp_path):
    (tmp_path / "mill.md").write_text("The Brill mill shut in 1980.")
    with cluster.worker():
        assert corrigo(*cluster.batch(["The Brill mill shut in 1980."]), "-s", tmp_path / "mill.md").code == 0
    assert cluster.results()[0]["run"]["rounds"][0]["claims"][0]["evidence"][0]["source"].endswith("mill.md")


def test_with_one_of_two_workers_killed_every_row_has_exactly_one_result(cluster):
    texts = [f"Secret row {n} is here. It opened in 1971." for n in range(40)]
    with ExitStack() as stack:
        doomed, survivor = (stack.enter_context(cluster.worker(seconds=seconds)) for seconds in (1, 0.2))
        batch = stack.enter_context(running([*SCRIPTED, *cluster.batch(texts)], ""))
        # More than the survivor takes, so the other one has a row in hand.
        until(lambda: len(cluster.results()) >= 2 and len(cluster.stored("running")) > 4)
        doomed.kill()
        assert batch.wait(90) == 0, batch.output()
        survivor.terminate()
        assert survivor.wait(30) == 0

    results = cluster.results()
    assert [result["id"] for result in results] == [f"row-{n}" for n in range(40)]
    assert [result["run"]["value"] for result in results] == [text.replace("1971", "1961") for text in texts]
    stored = cluster.stored()
    assert sorted(entry.id for entry in stored) == sorted(result["run"]["id"] for result in results)
    assert {entry.status for entry in stored} == {"passed"}
    histories = cluster.histories()
    assert max(map(attempts, histories)) > 1, "The kill hit no row."
    assert max(map(len, histories)) < 20
    assert not any(b"Secret row" in event.SerializeToString() for events in histories for event in events)


def test_a_batch_that_was_killed_picks_up_the_rows_that_it_had_sent(cluster):
    arguments = cluster.batch(["It opened in 1961.", "It opened in 1971."])
    with running([*SCRIPTED, *arguments], "Waiting for a worker"):
        (sent,) = cluster.stored()
    with cluster.worker():
        result = corrigo(*arguments)
    assert result.code == 0, result.err
    assert cluster.results()[0]["run"]["id"] == sent.id
    assert len(cluster.results()) == len(cluster.stored()) == 2


def test_bad_input_is_not_retried_and_a_failing_row_is_given_up_after_five_attempts(
    cluster, scripted_facts, monkeypatch
):
    hasty = replace(workflow._RETRIES, initial_interval=timedelta(seconds=0.01), backoff_coefficient=1)
    monkeypatch.setattr(workflow, "_RETRIES", hasty)
    scripted, notes = facts.build, []

    def build(**options):
        if options["sources"][0].text != SOURCE:
            raise UsageError("The source is too long.")
        return scripted(**options)

    async def run(arguments):
        with Service(Settings(store=cluster.store)) as service:
            async with await working.worker_for(service, cluster.address, cluster.queue, 2, notes.append):
                return await asyncio.to_thread(corrigo, *arguments)

    monkeypatch.setattr(facts, "build", build)
    arguments = cluster.batch(["It opened in 1961.", "The MODEL DOWN here is big.", "It opened in 1971."])
    with cluster.rows.open("a") as rows:
        rows.write('{"text": "It is tall.", "sources": ["Another."]}\n')
    result = asyncio.run(run(arguments))
    assert result.code == 2
    assert "The model is down." in result.err
    assert [each["run"]["reason"] for each in cluster.results()] == [None, "error", None, "bad-row"]
    assert [sum(why in note for note in notes) for why in ("model is down", "too long")] == [5, 1]


def test_a_burst_of_rows_is_started_a_few_at_a_time_and_a_busy_server_is_asked_again(cluster, monkeypatch):
    start, calls, at_once = Client.start_workflow, [], set()

    async def busy_at_times(client, *arguments, id, **options):
        at_once.add(id)
        calls.append(len(at_once))
        try:
            if len(calls) == 9:
                raise RPCError("Timeout expired", RPCStatusCode.CANCELLED, b"")
            await asyncio.sleep(0.05)
            return await start(client, *arguments, id=id, **options)
        finally:
            at_once.remove(id)

    monkeypatch.setattr(Client, "start_workflow", busy_at_times)
    with cluster.worker():
        result = corrigo(*cluster.batch(["It opened in 1961."] * 16))
    assert (result.code, len(calls)) == (0, 17), result.err
    assert max(calls) <= 4


def test_a_worker_on_another_store_is_named_as_the_cause(cluster, tmp_path):
    with cluster.worker("--store", tmp_path / "other.db") as worker:
        result = corrigo(*cluster.batch(["It opened in 1961."]))
        assert "Traceback" not in worker.output()
    assert result.code == 2
    assert "another store" in result.err


def test_what_is_missing_is_said_before_any_row_is_sent(cluster, monkeypatch):
    arguments = cluster.batch(["It opened in 1961."])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{closed.getsockname()[1]}"
        assert f"Cannot reach Temporal at {nobody}" in corrigo(*arguments, "--temporal", nobody).err
        done = subprocess.run([*SCRIPTED, "worker", "--temporal", nobody], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "HOST:PORT" in corrigo(*arguments, "--temporal", "nonsense").err
    assert "no-store" in corrigo(*arguments, "--no-store").err
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "missing")
    assert "no namespace missing" in corrigo(*arguments).err
    assert not cluster.stored()
