import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.gates import FULL, SHOP, add_remote, config, gate, touch
from tests.support.repo import Repo

HOOK = ".git/hooks/pre-push"


@pytest.fixture
def repo(make_repo):
    repo = make_repo(SHOP)
    add_remote(repo)
    repo.keystone("install", "git")
    return repo


def refusal(repo, *refs, **options):
    """What the hook said; empty if the push went through."""
    done = repo.run("git", "push", "-q", "origin", *(refs or ["HEAD"]), **options)
    assert not done.returncode or "refused: " in done.stderr, done.stderr
    return done.stderr if done.returncode else ""


def gated_commit(repo, file="shop/price.py", *args):
    touch(repo, file)
    assert gate(repo, *FULL, *args)["verdict"] == "VERIFIED"
    return repo.commit()


def test_only_a_green_full_gate_on_the_pushed_content_lets_it_through(repo):
    before = repo.git("ls-remote", "origin", "main")
    touch(repo, "shop/price.py")
    repo.commit()
    assert "No gate has run" in refusal(repo)
    gate(repo, *FULL, "--only", "unit")
    assert "Only the unit gate" in refusal(repo)
    gate(repo)
    assert "Only a light gate" in refusal(repo)
    gated_commit(repo)
    touch(repo, "shop/price.py")
    repo.commit()
    assert "changed since" in refusal(repo)
    assert repo.git("ls-remote", "origin", "main") == before
    commit = gated_commit(repo)
    assert gate(repo, "--only", "lint")["verdict"] == "INCONCLUSIVE"  # there is none
    touch(repo, "shop/names.py")  # not committed, so not pushed
    assert refusal(repo) == ""
    assert repo.git("ls-remote", "origin", "main").startswith(commit)


def test_a_memo_is_withdrawn_by_other_commands_and_by_a_red_run(repo):
    gated_commit(repo, "shop/price.py", "--test-cmd", "python -m pytest tests/test_names.py")
    assert "other commands" in refusal(repo)
    gate(repo, *FULL)
    repo.write(config(lint="true"))
    assert "other commands" in refusal(repo)
    (repo.path / ".keystone/config.toml").unlink()
    gate(repo, "--fresh", env={"PYTEST_ADDOPTS": "--no-such-option"})
    assert "The last run" in refusal(repo)


def test_a_file_that_the_gate_saw_and_the_commit_lacks_is_named(repo):
    touch(repo, "shop/price.py")
    repo.commit()
    repo.write({"shop/forgotten.py": ""})
    gate(repo, *FULL)
    assert "lacks: shop/forgotten.py" in refusal(repo)


def test_new_branches_tags_deletions_and_notes(repo):
    ungated = repo.git("rev-parse", "HEAD")
    gated_commit(repo)
    repo.git("tag", "-am", "one", "v1")
    repo.git("tag", "-am", "zero", "v0", ungated)
    repo.git("notes", "add", "-m", "a note")
    assert "refs/tags/v0 was not pushed" in refusal(repo, "v1", "v0")
    assert f"Check out {ungated[:7]}" in refusal(repo, f"{ungated}:refs/heads/old")
    assert refusal(repo, "v1", "HEAD:refs/heads/new", "refs/notes/commits") == ""
    touch(repo, "shop/price.py")
    repo.commit()
    assert refusal(repo, ":new") == refusal(repo, "v1") == ""


def test_a_ref_gated_in_another_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = Repo(tmp_path / "side", git=False)
    touch(side, "shop/names.py")
    side.commit()
    assert refusal(side) and refusal(repo, "side")
    gate(side, *FULL)
    assert refusal(repo, "side") == refusal(side, "HEAD:refs/heads/copy") == ""


def test_a_project_below_the_top_with_a_hooks_path(make_repo):
    repo = make_repo({f"my app/{name}": text for name, text in SHOP.items()})
    add_remote(repo)
    repo.git("config", "core.hooksPath", ".githooks")
    repo.commit()
    repo.keystone("install", "git", "--project-root", "my app")
    assert repo.git("status", "--porcelain") == "?? .githooks/"
    assert refusal(repo)
    gate(repo, *FULL, "--project-root", "my app")
    assert refusal(repo) == ""


@pytest.mark.parametrize(
    "earlier",
    [
        '#!/bin/sh\n{ echo "${0##*/} $1"; cat; } > .git/seen\nexit $STATUS\n',
        "#!/usr/bin/env bash\n[[ -x ${BASH_SOURCE[0]} && ${BASH_SOURCE[0]} == $0 ]] || exit 0\n"
        '{ echo "pre-push $1"; cat; } > .git/seen\nexit $STATUS\n',
    ],
)
def test_an_earlier_hook_still_decides_and_comes_back(make_repo, earlier):
    repo = make_repo(SHOP)
    add_remote(repo)
    repo.write({HOOK: earlier})
    (repo.path / HOOK).chmod(0o755)
    repo.keystone("install", "git", "--dry-run")
    assert repo.read(HOOK) == earlier
    repo.keystone("install", "git")
    repo.keystone("install", "git")
    commit = gated_commit(repo)
    repo.run("git", "push", env={"STATUS": "1"}, expect=1)
    assert repo.read(".git/seen").startswith(f"pre-push origin\nrefs/heads/main {commit} ")
    assert refusal(repo, env={"STATUS": "0"}) == ""
    repo.keystone("uninstall", "git")
    assert repo.read(HOOK) == earlier and not list(repo.path.glob(f"{HOOK}.before*"))


def test_the_hook_works_without_keystone_on_the_path_until_it_is_uninstalled(repo):
    touch(repo, "shop/price.py")
    repo.commit()
    path = f"{Path(shutil.which('git')).parent}:/usr/bin:/bin"
    assert "No gate has run" in refusal(repo, env={"PATH": path})
    repo.keystone("uninstall", "git")
    assert refusal(repo) == "" and not (repo.path / HOOK).exists()


def test_the_check_loads_no_parser_runner_or_report():
    code = "import sys, keystone.agents.git_hook; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    slow = r"keystone\.(?:stacks|runners|testsource|reports|model\.receipt)|typer|markdown_it"
    assert re.findall(slow, loaded) == []


def test_a_hooks_folder_shared_by_all_repositories_is_left_alone(make_repo, tmp_path):
    (tmp_path / "gitconfig").write_text(f"[core]\nhooksPath = {tmp_path}/hooks\n")
    env = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}
    said = make_repo(SHOP).keystone("install", "git", env=env, expect=1).stderr
    assert "all your repositories" in said and not (tmp_path / "hooks").exists()
