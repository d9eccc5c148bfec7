import pytest

from keystone.errors import RefusedError
from keystone.vcs.merge import fast_forward, merge


@pytest.fixture
def repo(make_repo):
    repo = make_repo({"a": "1\n", ".gitignore": "local\n"})
    repo.git("switch", "-qc", "side")
    repo.write({"a": "2\n", "local": "theirs\n"})
    repo.git("add", "-f", "local")
    repo.commit()
    repo.git("switch", "-q", "main")
    return repo


def test_a_conflict_names_its_files(repo):
    repo.write({"a": "3\n"})
    repo.commit()
    assert merge(repo.path, "side", "Land") == ["a"]


@pytest.mark.parametrize("path", ["a", "local"])
def test_an_edit_that_git_overlooks_is_not_overwritten(repo, path):
    repo.git("config", "merge.autoStash", "true")
    repo.git("update-index", "--assume-unchanged", "a")
    repo.write({path: "mine, and longer\n"})
    with pytest.raises(RefusedError):
        fast_forward(repo.path, "main", *repo.git("rev-parse", "main", "side").split())
    assert repo.read(path) == "mine, and longer\n"


def test_a_branch_that_has_moved_is_left_alone(repo):
    old, new = repo.git("rev-parse", "main", "side").split()
    moved = repo.commit()
    assert not fast_forward(repo.path, "main", old, new)
    assert repo.git("rev-parse", "main") == moved
