"""Getting a local model ready: download it once, build it once, and never use half of it."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from corrigo.core.context import current
from corrigo.core.errors import ModelError
from corrigo.core.home import home
from corrigo.models import checksums

_cached_only = ContextVar("corrigo_cached_only", default=False)


def models_folder() -> Path:
    return Path(named).expanduser() if (named := os.environ.get("CORRIGO_MODELS")) else home("models")


def prepared(name: str, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills. It appears whole or not at all, and of two processes only one builds it."""
    folder = models_folder() / name
    if not folder.is_dir():
        with _building(folder) as draft:
            if not folder.is_dir():
                _build(draft, build)
                draft.rename(folder)
    return folder


def rebuild(name: str, build: Callable[[Path], None]) -> None:
    """Replace a folder's files, unless another process just has. Whoever has the old ones open keeps them."""
    folder = models_folder() / name
    before = checksums.stamp(folder)
    with _building(folder) as draft:
        if checksums.stamp(folder) == before:
            _build(draft, build)
            # The checksums go last, so that after a kill they never vouch for an old file.
            for file in sorted(draft.iterdir(), key=lambda file: file.name == checksums.MANIFEST):
                file.replace(folder / file.name)
            draft.rmdir()


@contextmanager
def no_downloads() -> Iterator[None]:
    """Within this, `download` gives only what Hugging Face's cache has."""
    token = _cached_only.set(True)
    try:
        yield
    finally:
        _cached_only.reset(token)


@contextmanager
def _building(folder: Path) -> Iterator[Path]:
    """Be the only one to build this folder, in the draft that is given."""
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            yield folder.with_name(f"{folder.name}.partial")
    except OSError as error:
        raise ModelError(
            f"Cannot keep the model in {folder.parent}: {error.strerror or error}. "
            "Free 1 GB there, or set CORRIGO_MODELS to another folder."
        ) from error


def download(repository: str, revision: str | None, file: str) -> Path:
    """One file from Hugging Face, through its own cache. Damage means a new one.

    The hub's client rides out a dropped connection, but keeps nothing of a download that it has given up.
    """
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    context = current()

    class Progress(tqdm):
        """Xet counts bytes received and bytes written, and makes a bar for each unless one bar takes both."""

        def __init__(self, *args: Any, **options: Any) -> None:
            self.written = self.received = options.get("initial") or 0
            self.size = options.get("total")
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.written += int(n or 0)
            self._tell()

        def update_transfer(self, n: float | None = 1) -> None:
            self.received += int(n or 0)
            self._tell()

        def set_transfer_postfix_str(self, *args: Any, **options: Any) -> None:
            """The speed, which we do not show."""

        def _tell(self) -> None:
            done = max(self.written, self.received)
            context.emit("download", f"Downloading {repository}", done=min(done, self.size or done), total=self.size)

    def fetch(*, anew: bool) -> Path:
        how: dict[str, Any] = {"force_download": anew, "local_files_only": _cached_only.get(), "tqdm_class": Progress}
        return Path(hf_hub_download(repository, file, revision=revision, **how))

    try:
        with _quiet("huggingface_hub"):
            path = fetch(anew=False)
            return path if checksums.is_sound_download(path) else fetch(anew=True)
    # The hub's client raises errors of its own, of its HTTP library and of the system, with no common base.
    except Exception as error:
        why = next(iter(str(error).splitlines()), "").split(". ")[0].rstrip(".") or type(error).__name__
        raise ModelError(
            f"Could not download {file} of {repository} from Hugging Face ({why}). "
            "Check the name and the connection, and run again: the model is needed only once."
        ) from error


def _build(draft: Path, build: Callable[[Path], None]) -> None:
    # A process that was killed may have left its work behind.
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        build(draft)
        checksums.record(draft)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
