"""`corrigo serve`."""

import typer

from corrigo.cli import options, serving, terminal
from corrigo.core.errors import require
from corrigo.service.settings import Settings


@options.with_settings("store", "no_store", "no_cache", "online", "allow_hosts", *options.FACTS, *options.CHAT)
def serve(
    settings: Settings,
    source: options.KnowledgeBase = None,
    host: serving.Host = "127.0.0.1",
    port: serving.Port = 8000,
    token: serving.Token = None,
    server_name: serving.ServerName = None,
    max_request_mb: serving.MaxRequestMb = 10,
    max_queue: serving.MaxQueue = 128,
) -> None:
    """Serve the review page and the HTTP API."""
    access = serving.access(host, token, server_name, max_request_mb)
    for module in "fastapi", "uvicorn":
        require(module, extra="serve")
    from corrigo.service.intake import Intake
    from corrigo.service.jobs import facts
    from corrigo.service.listening import listen
    from corrigo.service.runs import Service
    from corrigo.web.app import build

    with Service(settings) as service:
        if not settings.no_store:
            service.store.ping()
        app = build(Intake(service, max_queue, facts.knowledge(source, settings, terminal.warn)), access)
        listen(app, host, port, lambda address: terminal.note(f"Serving on {address} (Ctrl-C stops it)"))


def register(app: typer.Typer) -> None:
    app.command()(serve)
