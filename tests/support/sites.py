"""`corrigo serve` as people run it: alone on a laptop, and deployed for a team."""

import json
import re
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx
from support.chat_servers import ChatServer
from support.lookup_servers import Wikipedia
from support.programs import environment, program, running, serving, until

NAME, TOKEN = "review.test", "a-long-and-random-token"

NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log stderr notice;
events {{}}
http {{
    access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
    fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{
        listen 127.0.0.1:{port} ssl; server_name {name};
        ssl_certificate {folder}/tls.pem; ssl_certificate_key {folder}/tls.pem;
        client_max_body_size 10m;
        location / {{ proxy_pass {upstream}; proxy_set_header Host $http_host; }}
    }}
}}
"""


@dataclass
class Site:
    url: str
    """For the browser."""
    api: httpx.Client
    store: str
    token: str | None = None
    model: ChatServer | None = None
    wikipedia: Wikipedia | None = None

    def waiting(self, text, *sources, **more):
        """The id of a new run that waits."""
        answer = self.api.post("/v1/fix", json={"text": text, "sources": sources, "approve": True, **more})
        return answer.raise_for_status().json()["id"]

    def record(self, id):
        return self.api.get(f"/v1/runs/{id}").json()


@contextmanager
def alone(folder):
    store = str(folder / "runs.db")
    with (
        serving("serve", "--store", store, env=_environment(folder), cwd=folder) as server,
        httpx.Client(base_url=server.url, timeout=120, trust_env=False) as api,
    ):
        yield Site(server.url, api, store)


@contextmanager
def deployed(folder, store):
    """On PostgreSQL, behind nginx with TLS, with a token, a chat model and `--online`."""
    with ExitStack() as stack:
        model, wikipedia = stack.enter_context(ChatServer(_advice)), Wikipedia()
        stack.callback(wikipedia.close)
        flags = ["--store", store, "--server-name", NAME, "--online", "--model", "openai:m", "--base-url", model.url]
        env = _environment(folder, CORRIGO_TOKEN=TOKEN, CORRIGO_WIKIPEDIA_URL=wikipedia.url)
        # Without a contact, Wikipedia allows fewer searches a minute than these tests make.
        env["CORRIGO_CONTACT"] = "tests@corrigo.test"
        server = stack.enter_context(serving("serve", *flags, env=env, cwd=folder))
        port = stack.enter_context(_proxy(folder, server.url))
        trust = ssl.create_default_context(cafile=folder / "tls.pem")
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": f"{NAME}:{port}"}
        options = {"verify": trust, "headers": headers, "timeout": 120, "trust_env": False}
        api = stack.enter_context(httpx.Client(base_url=f"https://127.0.0.1:{port}", **options))
        yield Site(f"https://{NAME}:{port}", api, store, TOKEN, model, wikipedia)


def _environment(folder, **more):
    """A service that has no stand-in gets an address that is refused before any connection."""
    services = ("CROSSREF", "DOI", "ARXIV", "WIKIPEDIA", "PERPLEXITY")
    own = {name: value for name, value in environment(folder).items() if not name.endswith(("_API_KEY", "_BASE_URL"))}
    return own | {f"CORRIGO_{name}_URL": "unset-under-test" for name in services} | more


def _advice(prompt):
    """The model mends a claim about tall vineyards, and has nothing to say of any other."""
    cases = [json.loads(line) for line in re.findall(r'^\{"id".*', prompt, re.M)]
    own = [case for case in cases if "tall vineyards" in case.get("sentence", "")]
    return {"answers": [{"id": case["id"], "action": "soften", "text": "The dam is tall."} for case in own]}


@contextmanager
def _proxy(folder, upstream):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tls.pem -out tls.pem -subj /CN={NAME}"
    command = f"openssl req -x509 {key} -addext subjectAltName=DNS:{NAME},IP:127.0.0.1"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(NGINX.format(folder=folder, port=port, name=NAME, upstream=upstream))
    with running([program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c", folder / "nginx.conf"], "nginx/"):
        until(lambda: _answers(port))
        yield port


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
