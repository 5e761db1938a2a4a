"""`corrigo check`."""

from pathlib import Path
from typing import Annotated

import typer

from corrigo.cli import options, running, terminal
from corrigo.cli.documents import STDIN, read_document
from corrigo.core.errors import UsageError
from corrigo.core.records import Run
from corrigo.service.jobs import facts
from corrigo.service.request import Request
from corrigo.service.settings import Settings


@options.with_settings(*options.RUN, *options.FACTS, *options.CHAT, "online", "allow_hosts")
def check(
    settings: Settings,
    documents: Annotated[list[Path], typer.Argument(metavar="DOC", help="Markdown or text files; - is stdin.")],
    sources: options.Sources = None,
) -> None:
    """Report the claims that the sources do not back. Nothing is edited."""
    if strays := _strays(documents, sources or []):
        terminal.warn(f"{strays[0]} is checked as a document. If it is a source, give it a -s, or pass its folder.")
    runs: list[Run] = []
    errors: list[str] = []
    streams = settings.format in ("text", "json")
    # Documents that repeat each other's mistakes must not back each other.
    files = [path for path in documents if path != STDIN and path.is_file()]
    for path in dict.fromkeys(documents):
        try:
            document = read_document(path)
        except UsageError as error:
            errors.append(str(error))
            terminal.warn(str(error))
            continue
        given = facts.options(
            settings,
            sources=sources,
            exclude=dict.fromkeys([document.as_source, *files]),
            silencing=True,
            max_repairs=0,
        )
        request = Request("facts", document.text, given, name=document.name, origin=document.origin)
        runs.append(running.start(settings, request))
        if streams:
            if len(runs) > 1 and settings.format == "text":
                terminal.say("\n")
            running.show(settings, runs[-1:])
    if not streams and (runs or settings.format == "sarif"):
        running.show(settings, runs, errors=errors)
    codes = [running.EXIT_CODES[run.status] for run in runs]
    raise typer.Exit(running.COULD_NOT_RUN if errors else running.worst(codes))


def _strays(documents: list[Path], sources: list[Path]) -> list[Path]:
    """The shell turns `-s notes/*.md` into one source and several documents."""
    folders = {source.parent for source in map(Path, sources) if source.is_file()} - {documents[0].parent}
    return [document for document in documents if document.parent in folders]


def register(app: typer.Typer) -> None:
    app.command()(check)
