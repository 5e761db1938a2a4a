"""A source that was given as a URL."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from corrigo.core.errors import UsageError
from corrigo.core.waiting import wait_for
from corrigo.documents import formats
from corrigo.sources.web.client import Web
from corrigo.sources.web.pages import as_file
from corrigo.sources.web.replies import Unavailable


def download(url: str, allow_hosts: Iterable[str]) -> tuple[bytes, str]:
    """Its content as it is now, and the suffix by which to read that."""
    try:
        reply = wait_for(Web(cached=False, allow_hosts=allow_hosts).get(url))
        if not reply.ok:
            raise Unavailable(f"the server answered {reply.status}")
    except Unavailable as error:
        raise UsageError(f"Cannot fetch the source {url}: {error}. Check it, or save it and pass the file.") from error
    data, suffix = as_file(reply)
    own = PurePosixPath(urlsplit(reply.url).path).suffix.lower()
    return data, suffix or (own if own in formats.READERS else "")
