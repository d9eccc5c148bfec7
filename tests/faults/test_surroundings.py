"""Disks that refuse, and repositories in odd states."""

import os
import shutil
import sys

import pytest

from tests.support import tiny
from tests.support.repo import KEYSTONE, Repo
from tests.support.shop import reasons

# Root may write anywhere, unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
WRITERS = [("state", "set", "k", "v"), ("verify",), ("plan", "approve"), ("gate",)]


def stored(repo):
    files = (path for path in repo.path.glob(".keystone/**/*") if path.is_file())
    return {path: path.read_bytes() for path in files if "logs" not in path.parts}


def assert_a_clear_error(done):
    assert done.returncode == 1, done.stderr
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == ["error", "fix"]


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: words[0])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(make_repo, words):
    repo = tiny.ready(make_repo(tiny.project()))
    before = stored(repo)
    # With no room for any file to grow, each write fails as it does on a full disk.
    assert_a_clear_error(repo.run("sh", "-c", 'ulimit -f 0; exec "$@"', "sh", KEYSTONE, *words))
    assert stored(repo) == before
    repo.keystone(*words)


def test_a_read_only_project_can_be_read_and_verified_inline(make_repo):
    repo = tiny.ready(make_repo(tiny.project()))
    repo.run("chmod", "-R", "a-w", ".", expect=0)
    try:
        for words in WRITERS[:3]:
            assert_a_clear_error(repo.run(*AS_A_USER, KEYSTONE, *words))
        for words in (("status",), ("verify", "--no-state")):
            repo.run(*AS_A_USER, KEYSTONE, *words, expect=0)
    finally:
        repo.run("chmod", "-R", "u+w", ".", expect=0)


def unborn(repo, tmp_path):
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "-q")
    return repo


def no_repository(repo, tmp_path):
    shutil.rmtree(repo.path / ".git")
    return repo


def mid_merge(repo, tmp_path):
    for branch in ("theirs", "ours"):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.write({"notes.txt": branch})
        repo.commit()
    repo.run("git", "merge", "theirs", expect=1)
    return repo


def dirty_submodule(repo, tmp_path):
    inner = Repo(tmp_path / "inner", {"lib.txt": "1"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.path), "lib")
    repo.commit()
    repo.write({"lib/lib.txt": "edited"})
    return repo


def shallow(repo, tmp_path):
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    clone = Repo(tmp_path / "shallow", git=False)
    assert reasons(clone.json("verify", "--base", "HEAD~1", expect=12)) == ["no_base"]
    return clone


def spaces_and_accents(repo, tmp_path):
    return Repo(repo.path.rename(tmp_path / "mon café's: [1] $HOME"), git=False)


@pytest.mark.parametrize(
    "arrange", [unborn, no_repository, mid_merge, dirty_submodule, shallow, spaces_and_accents]
)
def test_the_workflow_holds_in(make_repo, tmp_path, arrange):
    repo = tiny.ready(arrange(make_repo(tiny.project()), tmp_path))
    for words in (("plan", "approve"), ("verify",), ("check",), ("review",), ("gate",)):
        repo.keystone(*words)
    repo.write({"lib/lib.txt": "edited again"})
    repo.keystone("check", expect=3)


def test_it_works_where_git_is_not_installed(make_repo, tmp_path):
    repo = make_repo(tiny.project())
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(os.path.realpath(sys.executable))
    for words in (("init", "--entry-mode", "build-ready"), ("verify",), ("check",)):
        repo.keystone(*words, env={"PATH": tmp_path / "bin"})
