import pytest

from keystone.errors import KeystoneError
from keystone.vcs.remote import RemoteRef, choose_remote


def test_the_default_remote_is_origin_or_the_only_one(make_repo):
    repo = make_repo()
    with pytest.raises(KeystoneError, match="no remote"):
        choose_remote(repo.path, None)
    repo.git("remote", "add", "fork", "../fork")
    assert choose_remote(repo.path, None) == "fork"
    repo.git("remote", "add", "upstream", "../upstream")
    with pytest.raises(KeystoneError, match="several remotes: fork, upstream"):
        choose_remote(repo.path, None)
    repo.git("remote", "add", "origin", "../origin")
    assert choose_remote(repo.path, None) == "origin"


def test_a_path_is_read_from_the_current_folder(make_repo, monkeypatch):
    repo = make_repo({"api/store/x": ""})
    monkeypatch.chdir(repo.path / "api")
    assert choose_remote(repo.path, "store") == str(repo.path / "api/store")


def test_a_login_in_a_url_is_never_shown(make_repo):
    ref = RemoteRef(make_repo().path, "file://me:s3cret@/no/such/folder", "refs/x/y")
    with pytest.raises(KeystoneError) as raised:
        ref.tip()
    assert "s3cret" not in ref.shown + raised.value.cause + raised.value.fix


def test_a_remote_is_never_read_as_an_option(make_repo):
    with pytest.raises(KeystoneError, match="ls-remote"):
        RemoteRef(make_repo().path, "--get-url", "refs/x/y").tip()
