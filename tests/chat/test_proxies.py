"""A proxy gets what is meant for other machines, and nothing else."""

import os
from urllib.parse import urlsplit

import pytest
from support.chat_servers import ChatServer
from support.proxies import socks_proxy

from corrigo.core.errors import ModelError, UsageError
from corrigo.core.network import proxy_for
from corrigo.models.chat import chat_model

each_api = pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def ask(provider, url):
    return chat_model(f"{provider}:m", base_url=url, api_key="key", max_retries=0).ask("A secret.").text


@each_api
@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
def test_a_document_for_this_machine_does_not_go_to_the_proxy(provider, variable, monkeypatch):
    with ChatServer("direct") as server, ChatServer("proxied") as proxy:
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        assert ask(provider, server.url.replace("127.0.0.1", "localhost")) == "direct"
        assert proxy.connections == 0
        assert ask(provider, f"http://models.test:{urlsplit(proxy.url).port}/v1") == "proxied"


@each_api
@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_used(provider, scheme, monkeypatch):
    with ChatServer("ok") as server, socks_proxy(port := urlsplit(server.url).port) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        assert (ask(provider, f"http://models.test:{port}/v1"), proxy.asked[0]) == ("ok", "models.test")


@each_api
def test_a_proxy_that_is_down_or_unusable_is_named_without_its_password(provider, monkeypatch):
    with ChatServer("") as gone:
        address = urlsplit(gone.url).netloc
    monkeypatch.setenv("ALL_PROXY", f"socks4://me:hunter2@{address}")
    with pytest.raises(UsageError, match="ALL_PROXY is not usable") as unusable:
        ask(provider, "http://models.test/v1")
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:hunter2@{address}")
    with pytest.raises(ModelError, match="your proxy") as down:
        ask(provider, f"http://models.test:{urlsplit(gone.url).port}/v1")
    assert "hunter2" not in f"{unusable.value}{down.value}"


def test_which_hosts_are_reached_directly(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", ".inside.test, 10.0.0.0/8")
    direct = ["localhost", "LOCALHOST.", "a.localhost", "127.8.0.1", "::1", "0.0.0.0", "gpu.inside.test", "10.1.2.3"]
    assert [host for host in direct if proxy_for("http", host)] == []
    assert {proxy_for("http", host) for host in ("localhost.test", "11.1.2.3")} == {"http://proxy.test:3128"}
