import json
import resource
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import jsonschema_rs
import pytest
from support.chat_servers import ChatServer, Fail
from support.cli import corrigo
from support.programs import serving, until

from corrigo import Loop
from corrigo.service.jobs import facts

BODY = {"text": "The dam is tall.\n\nIt opened in 1971.\n", "sources": ["The Harlow Dam opened in 1961."]}
CONTRACT = {"type": "object", "properties": {"year": {"type": "integer"}}, "required": ["year"]}

pytestmark = pytest.mark.usefixtures("scripted_facts")


@pytest.fixture
def held(monkeypatch):
    """Checks do not end until this is set."""
    release = threading.Event()
    monkeypatch.setattr(facts, "build", lambda **_: Loop([lambda draft: release.wait(30) and []], job="facts"))
    yield release
    release.set()


def events(client, id):
    blocks = [block.splitlines() for block in client.get(f"/v1/runs/{id}/events").text.split("\n\n")]
    return [(block[0][len("event: ") :], json.loads(block[1][len("data: ") :])) for block in blocks if len(block) == 2]


def test_check_reports_and_fix_repairs_with_the_record_of_the_command_line(serve):
    client = serve()
    checked = client.post("/v1/check", json=BODY).json()
    assert (checked["status"], checked["value"]) == ("failed", BODY["text"])
    fixed = client.post("/v1/fix", json=BODY | {"name": "a.md"})
    assert (fixed.status_code, fixed.json()["value"]) == (200, BODY["text"].replace("1971", "1961"))
    id = fixed.json()["id"]
    assert (
        corrigo("runs", "show", id, "--format", "json").runs == [fixed.json()] == [client.get(f"/v1/runs/{id}").json()]
    )
    assert [entry["id"] for entry in client.get("/v1/runs").json()] == [id, checked["id"]]
    assert [entry["name"] for entry in client.get("/v1/runs?status=passed").json()] == ["a.md"]
    assert client.post("/v1/check", json={"text": "It is tall."}).json()["status"] == "unchecked"


def test_a_file_that_was_sent_as_both_document_and_source_is_not_its_own_evidence(serve):
    own = {"text": BODY["text"], "name": "report.md"}
    assert serve().post("/v1/check", json=own | {"sources": [own]}).json()["reason"] == "no-evidence"


def test_answers_meet_the_specification(serve):
    client = serve()
    specification = client.get("/openapi.json").json()
    run = client.post("/v1/fix", json=BODY | {"approve": True}).json()
    answers = {
        "Run": run,
        "Entry": client.get("/v1/runs").json()[0],
        "Health": client.get("/health").json(),
        "Problem": client.get("/v1/runs/abcd").json(),
        "Pending": client.post("/v1/check?wait=false", json=BODY).json(),
    }
    for name, answer in answers.items():
        jsonschema_rs.validate(specification | {"$ref": f"#/components/schemas/{name}"}, answer)
    runs = {f"/v1/runs{rest}" for rest in ("", "/{id}", "/{id}/text", "/{id}/events", "/{id}/decision", "/{id}/resume")}
    runs.add("/v1/runs/{id}/file")
    assert set(specification["paths"]) == {"/health", "/v1/check", "/v1/fix", "/v1/extract", *runs}
    assert client.get("/docs").status_code == 404


def test_a_run_that_is_not_waited_for_reports_its_rounds(serve, monkeypatch):
    monkeypatch.setenv("JUDGE_SECONDS", "0.2")
    client = serve()
    accepted = client.post("/v1/fix?wait=false", json=BODY)
    assert (accepted.status_code, accepted.json()["status"]) == (202, "running")
    *steps, (last, run) = events(client, accepted.json()["id"])
    assert [(name, data["done"], data["findings"]) for name, data in steps if name == "round"] == [
        ("round", 1, 1),
        ("round", 2, 0),
    ]
    assert "progress" in dict(steps)
    assert (last, run) == ("done", client.get(accepted.headers["location"]).json())
    assert events(client, run["id"]) == [("done", run)]


def test_one_decision_counts_and_the_text_follows_it(serve):
    client = serve()
    run = client.post("/v1/fix", json=BODY | {"approve": True, "name": '../é "x"\r\nSet-Cookie: a.md'}).json()
    address = f"/v1/runs/{run['id']}"
    assert client.get(f"{address}/text").status_code == 409
    assert (
        client.post(
            f"{address}/decision", json={"approved": True, "choices": [{"edit": 9, "action": "accept"}]}
        ).status_code
        == 400
    )
    decision = {"approved": True, "by": "me", "choices": [{"edit": 1, "action": "reword", "text": "May 1961"}]}
    with ThreadPoolExecutor(4) as pool:
        answers = [*pool.map(lambda _: client.post(f"{address}/decision", json=decision), range(4))]
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    text = client.get(f"{address}/text")
    assert text.text == "The dam is tall.\n\nIt opened in May 1961.\n"
    assert text.headers["content-disposition"] == "attachment; filename*=UTF-8''%C3%A9%20_x___Set-Cookie_%20a.md"
    assert client.post("/v1/runs/abcd/decision", json=decision).status_code == 404


def test_a_rejected_run_gives_no_text_and_an_approved_one_writes_the_file_that_it_was_to_write(serve, tmp_path):
    client = serve()
    first, second = (
        corrigo("fix", "report.md", "-s", "dam.md", "--approve", "--write", "--format", "json").runs[0]["id"]
        for _ in "12"
    )
    assert client.post(f"/v1/runs/{first}/decision", json={"approved": False}).json()["reason"] == "rejected"
    assert "was rejected" in client.get(f"/v1/runs/{first}/text").json()["error"]
    assert "1971" in (tmp_path / "report.md").read_text()
    assert client.post(f"/v1/runs/{second}/decision", json={"approved": True}).json()["status"] == "passed"
    assert "1961" in (tmp_path / "report.md").read_text()


def test_extract_uses_the_servers_model(serve):
    body = {"text": "It opened in 1961.", "contract": CONTRACT}
    assert "--model" in serve().post("/v1/extract", json=body).json()["error"]
    with ChatServer({"year": "soon"}, {"year": 1961}, Fail(400)) as model:
        client = serve(model="openai:m", base_url=model.url)
        run = client.post("/v1/extract", json=body).json()
        assert (run["value"], len(run["rounds"])) == ({"year": 1961}, 2)
        assert client.post("/v1/extract", json=body).status_code == 502
        for wait in "true", "false":
            assert client.post(f"/v1/extract?wait={wait}", json=body | {"contract": {"type": 5}}).status_code == 400
    assert client.get("/health").json() == {"status": "ok", "queue": 0}


def test_a_full_queue_is_429_until_there_is_room(serve, held):
    client = serve(queue=2)
    ids = [client.post("/v1/check?wait=false", json=BODY).json()["id"] for _ in "12"]
    for refused in client.post("/v1/check", json=BODY), client.post("/v1/fix?wait=false", json=BODY):
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "2")
    assert client.get(f"/v1/runs/{ids[0]}").status_code == 202
    assert client.get("/health").json() == {"status": "ok", "queue": 2}
    held.set()
    assert [events(client, id)[-1][0] for id in ids] == ["done", "done"]
    assert client.post("/v1/check", json=BODY).status_code == 200


def test_a_client_that_hangs_up_leaves_the_queue_and_one_that_did_not_wait_stays(serve, held):
    client = serve(queue=3)
    kept = client.post("/v1/check?wait=false", json=BODY).json()["id"]
    for _ in range(4):
        with pytest.raises(httpx.ReadTimeout):
            client.post("/v1/check", json=BODY, timeout=0.2)
        until(lambda: client.get("/health").json()["queue"] == 1)
    held.set()
    assert events(client, kept)[-1][0] == "done"
    assert [entry["id"] for entry in client.get("/v1/runs").json()] == [kept]


def test_32_clients_at_once_each_get_their_own_answer(serve):
    client = serve()
    texts = [f"Row {n} went slowly. It opened in 1971." for n in range(64)]
    with ThreadPoolExecutor(32) as pool:
        runs = [*pool.map(lambda text: client.post("/v1/fix", json=BODY | {"text": text}).json(), texts)]
    assert [run["value"] for run in runs] == [text.replace("1971", "1961") for text in texts]
    assert len(client.get("/v1/runs?limit=100").json()) == 64


def test_a_failure_in_the_background_is_told_and_the_run_can_be_resumed(serve):
    client = serve()
    for text, why in ("The MODEL DOWN here is big.", "The model is down."), ("CRASH", "bug in Corrigo"):
        id = client.post("/v1/check?wait=false", json=BODY | {"text": text}).json()["id"]
        name, data = events(client, id)[-1]
        assert (name, why in data["error"]) == ("failed", True)
        assert client.get(f"/v1/runs/{id}").json() == {"id": id, "status": "interrupted", "error": data["error"]}
    assert client.post("/v1/check", json=BODY | {"text": "CRASH"}).json() == {"error": data["error"]}


def test_an_accepted_run_outlives_a_killed_server(serve, monkeypatch):
    with monkeypatch.context() as slow:
        slow.setenv("JUDGE_SECONDS", "60")
        with serving("serve") as process:
            id = httpx.post(f"{process.url}/v1/fix?wait=false", json=BODY, trust_env=False, timeout=60).json()["id"]
            port = process.url.rpartition(":")[2]
            assert "Address already in use" in corrigo("serve", "--port", port).err
    client = serve()
    assert client.get(f"/v1/runs/{id}").json()["status"] == "interrupted"
    assert "Resume" in client.get(f"/runs/{id}").text
    assert client.post(f"/v1/runs/{id}/resume").status_code == 202
    assert events(client, id)[-1][1]["status"] == "passed"


def test_the_servers_knowledge_base_stands_beside_a_requests_own_sources():
    with serving("serve", "-s", "dam.md") as process:
        body = {"text": "The dam opened in 1961. The mill shut in 1980.", "sources": ["The mill shut in 1980."]}
        run = httpx.post(f"{process.url}/v1/check", json=body, trust_env=False, timeout=60).json()
    assert [claim["evidence"][0]["source"] for claim in run["rounds"][0]["claims"]] == ["dam.md", "source 1"]


def test_on_a_full_disk_the_server_says_so_and_still_gives_the_result():
    with serving("serve") as process, httpx.Client(base_url=process.url, trust_env=False, timeout=60) as client:
        assert client.post("/v1/fix", json=BODY).status_code == 200
        room = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, room[1]))
        answer = client.post("/v1/fix", json=BODY)
        assert (answer.status_code, answer.json()["run"]["status"]) == (503, "passed")
        assert "Cannot use the store" in answer.json()["error"]
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, room)
        assert client.post("/v1/fix", json=BODY).status_code == 200


def test_without_its_database_the_server_says_so_and_still_gives_the_result(serve, postgres):
    client = serve(store=postgres.new_database())
    assert client.post("/v1/fix", json=BODY).status_code == 200
    with postgres.down():
        assert (client.get("/health").status_code, client.get("/v1/runs").status_code) == (503, 503)
        answer = client.post("/v1/fix", json=BODY)
        assert (answer.status_code, answer.json()["run"]["status"]) == (503, "passed")
        assert "Cannot use the store" in answer.json()["error"]
        assert "hunter2" not in answer.text
        id = client.post("/v1/fix?wait=false", json=BODY).json()["id"]
        assert events(client, id)[-1][1]["run"]["status"] == "passed"
        assert "was not stored" in client.get(f"/runs/{id}").text
        assert "1961" in client.get(f"/v1/runs/{id}/text").text
    until(lambda: client.get("/health").status_code == 200)
    assert client.post("/v1/fix", json=BODY).status_code == 200


def test_a_server_without_a_store_keeps_nothing_on_disk(serve, corrigo_home):
    client = serve(no_store=True)
    id = client.post("/v1/fix?wait=false", json=BODY).json()["id"]
    assert events(client, id)[-1][0] == "done"
    assert "1961" in client.get(f"/v1/runs/{id}/text").text
    assert client.get("/v1/runs").json() == []
    for wait in "true", "false":
        assert client.post(f"/v1/fix?wait={wait}", json=BODY | {"approve": True}).status_code == 400
    assert not (corrigo_home / "runs.db").exists()
