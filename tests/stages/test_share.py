import json
import shutil
import subprocess

import pytest
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.receipt import CommandEvidence, CoverageSummary
from keystone.stages.share import pull, push
from keystone.store.receipts import receipt_ids
from keystone.store.shared import pulled_receipts
from tests.support.receipts import PASSING
from tests.support.repo import KEYSTONE, Repo
from tests.support.team import LOG, PROJECT, REF, Team, pulled_lines, record

BY_SHELL = '{"skill": "verify", "ts": "2026-01-05T10:00:00Z", "decision": "verify-pass"}\n'


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def carried(transfer):
    return transfer.receipts, transfer.events


def hook(repo, path, script):
    repo.write({path: f"#!/bin/sh\n{script}\n"})
    (repo.path / path).chmod(0o755)


def test_records_reach_another_clone_once_and_never_come_back(team):
    first, second = team.clone(), team.clone()
    run = record(first)
    sent = first.json("share", "push")
    (origin,) = sent["origins"]
    assert sent == {
        "remote": "origin",
        "receipts": 1,
        "events": 1,
        "origins": [origin],
        "skipped": [],
    }
    assert origin.startswith("tester-")

    assert second.keystone("share", "pull").stdout.startswith("Pulled 1 receipt and 1 event")
    assert second.read(f".keystone/shared/{origin}/events/2026-01.jsonl") == first.read(LOG)
    receipt = json.loads(second.read(f".keystone/shared/{origin}/runs/{run}/receipt.json"))
    assert receipt["origin"] == origin
    assert receipt_ids(second.path) == []

    tip = team.remote.git("rev-parse", REF)
    for step in (push, pull):
        assert carried(step(first.path)) == carried(step(second.path)) == (0, 0)
    assert team.remote.git("rev-parse", REF) == tip
    assert not (first.path / ".keystone/shared").exists()


def test_later_records_are_added_and_those_deleted_here_stay_there(team):
    first, second = team.clone(), team.clone()
    record(first)
    push(first.path)
    pull(second.path)
    (first.path / LOG).unlink()
    shutil.rmtree(first.path / ".keystone/runs")
    record(first)
    assert carried(push(first.path)) == carried(pull(second.path)) == (1, 1)
    assert carried(pull(team.clone().path)) == (2, 2)
    assert carried(pull(first.path)) == (0, 0)


def test_clones_that_push_at_once_lose_nothing(team, tmp_path):
    clones = [team.clone() for _ in range(3)]
    runs = {record(clone) for clone in clones}
    # The remote holds each first push until all have arrived, so that they truly collide.
    arrived = tmp_path / "arrived"
    wait = f'for _ in $(seq 600); do [ "$(wc -l <{arrived})" -ge 3 ] && break; sleep 0.1; done'
    hook(team.remote, "hooks/pre-receive", f"echo >>{arrived}\n{wait}")
    pushes = [subprocess.Popen([KEYSTONE, "share", "push"], cwd=clone.path) for clone in clones]
    assert [process.wait() for process in pushes] == [0, 0, 0]
    assert len(arrived.read_text()) > 3

    reader = team.clone()
    pull(reader.path)
    assert pulled_receipts(reader.path).keys() == runs
    assert pulled_lines(reader) == sorted(clone.read(LOG).strip() for clone in clones)


def test_a_pulled_pass_for_the_very_same_tree_opens_no_guard(tmp_path):
    team = Team(tmp_path, PROJECT)
    there, here = team.clone(), team.clone()
    for clone in (there, here):
        clone.keystone("init", "--entry-mode", "build-ready")
    run = there.json("verify")["run"]
    there.keystone("check")
    (origin,) = push(there.path).origins
    assert str(tmp_path) not in "".join(team.shared_files().values())

    pull(here.path)
    assert f"Pulled from {origin}" in here.keystone("report", run).stdout
    assert here.json("retro")["verify"]["pass"] == 1
    # Even with the other clone's claims, and the receipt put among our own.
    for name in ("state.json", "block.json"):
        shutil.copy(there.path / ".keystone" / name, here.path / ".keystone")
    shutil.copytree(here.path / f".keystone/shared/{origin}/runs", here.path / ".keystone/runs")
    here.keystone("check", expect=3)
    here.keystone("review", "approve", expect=3)


def test_the_users_work_and_pre_push_hook_are_left_alone(team):
    other, repo = team.clone(), team.clone()
    record(other)
    push(other.path)
    record(repo)
    hook(repo, ".git/hooks/pre-push", "exit 1")
    repo.write({"slug.py": "staged", "new.py": ""})
    repo.git("add", "slug.py")
    repo.git("tag", "-am", "unpushed", "v1")
    for setting in ("push.followTags", "commit.gpgSign", "fetch.prune"):
        repo.git("config", setting, "true")

    def work():
        refs = repo.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags")
        return refs, repo.git("status", "--porcelain"), (repo.path / ".git/index").read_bytes()

    before = work()
    assert carried(push(repo.path)) == carried(pull(repo.path)) == (1, 1)
    assert work() == before
    assert not (repo.path / ".git/FETCH_HEAD").exists()
    assert team.remote.git("for-each-ref", "--format=%(refname)").split() == [
        "refs/heads/main",
        REF,
    ]


@pytest.mark.parametrize("cut", ["--depth=1", "--filter=blob:none"])
def test_a_ci_clone_with_no_history_and_no_identity_shares(team, monkeypatch, cut):
    team.remote.git("config", "uploadpack.allowFilter", "true")
    other = team.clone()
    for _ in range(2):
        record(other)
        push(other.path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("CI", "true")
    repo = team.clone(cut)
    repo.git("config", "user.useConfigOnly", "true")
    commits = repo.git("rev-list", "HEAD")
    record(repo)
    assert push(repo.path).origins[0].startswith("ci-")
    assert carried(pull(repo.path)) == (2, 2)
    assert repo.git("rev-list", "HEAD") == commits


def test_no_log_secret_or_local_path_is_sent(team, monkeypatch):
    repo = team.clone()
    said = f"DB_PASSWORD=in-the-command {repo.path}/bin/test from-the-environment"
    command = CommandEvidence(said, 0, f"pass: {said}", log=".keystone/runs/r/logs/test.log")
    coverage = CoverageSummary(1.0, 1, 100, {f"{repo.path}/slug.py": (1,)})
    run = record(repo, replace(PASSING, commands=(command,), coverage=coverage))
    note = json.dumps({**json.loads(BY_SHELL), "note": f"from-the-environment {repo.path}/a.py"})
    repo.write({f".keystone/runs/{run}/logs/test.log": "the log", LOG: f"{note}\n{said}\n"})
    monkeypatch.setenv("DEPLOY_TOKEN", "from-the-environment")

    assert push(repo.path).skipped == [f"{LOG} has 1 line damaged, or newer than this Keystone"]
    sent = "\n".join(team.shared_files().values())
    for private in ("the log", "test.log", "in-the-command", "from-the-env", str(repo.path.parent)):
        assert private not in sent
    assert "DB_PASSWORD=*** bin/test ***" in sent
    assert '"note":"*** a.py"' in sent


def test_like_lines_from_a_script_each_count_once(team):
    first, second = team.clone(), team.clone()
    for copies, new in ((2, 2), (2, 0), (3, 1)):
        first.write({LOG: BY_SHELL * copies})
        assert push(first.path).events == pull(second.path).events == new
    assert pulled_lines(second) == [BY_SHELL.strip()] * 3


def test_a_worktree_is_an_origin_of_its_own(team, tmp_path):
    repo = team.clone()
    repo.git("worktree", "add", "-q", str(tmp_path / "worktree"))
    worktree = Repo(tmp_path / "worktree", git=False)
    record(repo)
    run = record(worktree)
    assert push(repo.path).origins != push(worktree.path).origins
    pull(repo.path)
    assert list(pulled_receipts(repo.path)) == [run]


def test_a_copied_folder_is_another_origin_that_repeats_nothing(team, tmp_path):
    repo = team.clone()
    record(repo)
    original = push(repo.path).origins
    copy = Repo(shutil.copytree(repo.path, tmp_path / "copy"), git=False)
    record(copy)
    sent = push(copy.path)
    assert sent.origins != original
    assert carried(sent) == carried(pull(repo.path)) == (1, 1)
    assert carried(pull(copy.path)) == (0, 0)


def test_the_projects_of_one_repository_are_kept_apart(team):
    first, second = team.clone(), team.clone()
    api = Repo(first.path / "services/my api", git=False)
    record(api)
    push(api.path)
    assert carried(pull(second.path)) == (0, 0)
    assert carried(pull(Repo(second.path / "services/my api", git=False).path)) == (1, 1)


def test_with_nothing_kept_nothing_is_sent_or_made(team):
    repo = team.clone()
    assert "keystone init" in repo.keystone("share", "push").stdout
    assert repo.keystone("share", "pull").stdout == "Nothing new on origin.\n"
    assert not (repo.path / ".keystone").exists()


def test_a_remote_that_refuses_is_an_error_and_a_later_push_makes_up_for_it(team):
    repo = team.clone()
    record(repo)
    hook(team.remote, "hooks/pre-receive", "echo read-only today; exit 1")
    with pytest.raises(KeystoneError, match="read-only today"):
        push(repo.path)
    (team.remote.path / "hooks/pre-receive").unlink()
    assert carried(push(repo.path)) == (1, 1)


def test_outside_git_it_says_so(make_repo):
    assert (
        "not in a git repository" in make_repo(git=False).keystone("share", "pull", expect=1).stderr
    )
