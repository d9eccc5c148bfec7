import pytest
from filelock import FileLock, Timeout

from keystone.errors import KeystoneError
from keystone.store import disk, layout


def test_our_lock_and_filelocks_exclude_each_other(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "LOCK_TIMEOUT_SECONDS", 0)
    theirs = FileLock(tmp_path / layout.LOCK, timeout=0)
    with disk.locked(tmp_path), pytest.raises(Timeout):
        theirs.acquire()
    with theirs, pytest.raises(KeystoneError, match="Another process"), disk.locked(tmp_path):
        pass


def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    disk.replace_file(link, b"new")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)
    assert link.is_symlink()
