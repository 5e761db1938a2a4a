import os

import pytest

from corrigo.core.errors import UsageError
from corrigo.core.records import Run
from corrigo.documents.formats.drafts import open_draft

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "report.md"
    assert not list(tmp_path.glob(".*")), "a temporary file was left"


def saved(path, data):
    path.write_bytes(data)
    return open_draft(path)


def write_back(path, original, text):
    original.save(Run(id="0", job="facts", status="passed", original=original.text, value=text), path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_stay(path, encoding, end):
    original = saved(path, f"Café{end}1971{end}".encode(encoding))
    write_back(path, original, original.text.replace("1971", "1961\nNew"))
    assert path.read_bytes() == f"Café{end}1961{end}New{end}".encode(encoding)


def test_mixed_line_ends_stay_mixed(path):
    write_back(path, saved(path, b"a\r\nb\n1"), "a\r\nb\n2")
    assert path.read_bytes() == b"a\r\nb\n2"


@posix
def test_writes_through_a_link_and_keeps_permissions(path):
    original = saved(path, b"old")
    path.chmod(0o640)
    os.utime(path, (0, 0))
    link = path.with_name("link.md")
    link.symlink_to(path)
    write_back(link, original, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o640)
    assert path.stat().st_mtime > 0


def test_refuses_a_file_that_changed(path):
    original = saved(path, b"old")
    path.write_bytes(b"old and more")
    with pytest.raises(UsageError, match="changed while"):
        write_back(path, original, "new")
    assert path.read_bytes() == b"old and more"


def test_refuses_a_read_only_file(path):
    original = saved(path, b"old")
    path.chmod(0o444)
    with pytest.raises(UsageError, match="read-only"):
        write_back(path, original, "new")
    assert path.read_bytes() == b"old"


def test_refuses_what_the_encoding_cannot_hold(path):
    with pytest.raises(UsageError, match="cannot hold the 'Ł' that the fix puts on line 2"):
        write_back(path, saved(path, b"caf\xe9\nLodz"), "café\nŁodz")
    assert path.read_bytes() == b"caf\xe9\nLodz"


def test_a_full_disk_loses_nothing(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UsageError, match="No space left"):
        write_back(path, saved(path, b"old"), "new")
    assert path.read_bytes() == b"old"


def test_a_save_during_the_write_wins(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: path.write_bytes(b"theirs"))
    with pytest.raises(UsageError, match="changed while"):
        write_back(path, saved(path, b"old"), "new")
    assert path.read_bytes() == b"theirs"
