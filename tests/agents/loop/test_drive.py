"""Starting, excluding, killing and resuming runs."""

import os
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.agent import (
    ADD_TEST,
    HANG,
    SOLVE,
    Agent,
    is_running,
    statuses,
    wait_until,
    write,
)
from tests.support.repo import Repo


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        ((), 2, "--agent"),
        (("--agent", "true", "--max-steps", "101"), 2, "unlimited"),
        (("--agent", "true", "--max-steps", "0"), 2, "from 1 to 100"),
        (("--resume",), 3, "no run to resume"),
        (("--agent", "true"), 3, "not clean: mine.py"),
    ],
)
def test_a_refused_start_changes_nothing(approved, args, code, said):
    approved.write({"mine.py": ""})
    assert said in approved.keystone("run", *args, expect=code).stderr
    assert approved.git("branch", "--list") == "* main"


def test_it_needs_the_plan_as_it_was_approved(approved):
    approved.edit("plan.md", "a tenth", "a fifth")
    assert "plan approve" in approved.keystone("run", "--agent", "true", expect=3).stderr


def test_a_killed_run_loses_its_agent_and_none_of_its_work(pinned):
    half = write("half.py", "half = 1\n") + "keystone state set verify_result pass\n"
    agent = Agent(pinned, implement=[half + HANG, SOLVE])
    with agent.start() as process:
        child = agent.hanging_child()
        assert "Another" in pinned.keystone("run", "--resume", expect=3).stderr
        process.kill()
    wait_until(lambda: not is_running(child))
    assert "--resume" in pinned.keystone("run", "--agent", "true", expect=3).stderr

    report = pinned.json("run", "--resume")
    assert statuses(pinned, report) == ["baseline", "interrupted", "baseline", "kept"]
    assert pinned.git("show", "HEAD:half.py") == "half = 1"
    assert report["steps"] == 1


def test_what_a_person_did_after_the_kill_stays(pinned):
    pinned.write({".env": "MODE=mine\n"})
    meddles = "keystone plan waive test_c1_bulk --reason flaky\n"
    agent = Agent(pinned, implement=[meddles + HANG, write("shop.py", "total = None\n")])
    with agent.start() as process:
        agent.hanging_child()
        process.kill()
    pinned.write({"NOTES": "mine", ".env": "MODE=later\n"})
    later = (pinned.path / ".env").stat().st_mtime + 60
    os.utime(pinned.path / ".env", (later, later))
    pinned.git("add", "NOTES")
    pinned.git("commit", "-qm", "my notes")
    pinned.keystone("state", "set", "risk_level", "high", "ticket", "A-1")

    report = agent.run("--resume", "--max-steps", "1", expect=10)
    assert statuses(pinned, report) == ["baseline", "interrupted", "baseline", "undone"]
    assert "my notes" in pinned.git("log", "--format=%s")
    assert (pinned.git("show", "HEAD:NOTES"), pinned.read(".env")) == ("mine", "MODE=later\n")
    assert (pinned.state()["risk_level"], pinned.state()["ticket"]) == ("high", "A-1")
    assert pinned.run("git", "grep", "-q", "flaky").returncode == 1


def test_it_does_not_start_in_the_middle_of_a_merge(pinned):
    pinned.git("switch", "-qc", "side")
    pinned.commit()
    pinned.git("switch", "-q", "main")
    pinned.git("merge", "-q", "--no-ff", "--no-commit", "side")
    assert "git merge --abort" in pinned.keystone("run", "--agent", "true", expect=3).stderr


def test_a_usage_limit_costs_no_step(pinned):
    report = Agent(pinned, implement=["exit 75", SOLVE]).run("--max-steps", "1")
    assert statuses(pinned, report) == ["baseline", "usage_limit", "kept"]


def test_a_limit_that_outlasts_the_budget_ends_the_run(pinned):
    limited = 'echo "You\'ve hit your usage limit. Try again in 2 days 17 hours."; exit 1'
    agent = Agent(pinned, implement=[limited, SOLVE])
    assert agent.run("--max-hours", "8", expect=10)["result"] == "out_of_time"
    assert agent.run("--resume")["steps"] == 1


def test_the_budget_ends_an_agent_at_work(pinned):
    report = Agent(pinned, implement=[HANG]).run("--max-hours", "0.0005", expect=10)
    assert report["result"] == "out_of_time"


def test_aiders_own_files_are_not_work(pinned, tmp_path):
    (tmp_path / "aider").write_text(f"#!/bin/sh\ntouch .aider.chat.history.md\n{SOLVE}")
    (tmp_path / "aider").chmod(0o755)
    pinned.keystone("run", "--agent", "aider", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert pinned.git("diff", "--name-only", "main", "--", ".aider*", ".gitignore") == ""


def test_a_terminated_run_restores_env_before_it_leaves(pinned):
    pinned.write({".env": "MODE=mine\n"})
    agent = Agent(pinned, implement=["echo MODE=other > .env\n" + HANG])
    with agent.start() as process:
        child = agent.hanging_child()
        process.terminate()
    assert (process.returncode, is_running(child)) == (143, False)
    assert pinned.read(".env") == "MODE=mine\n"


def test_a_killed_run_that_is_given_up_leaves_the_earlier_env(pinned):
    pinned.write({".env": "MODE=mine\n"})
    agent = Agent(pinned, implement=["echo MODE=other > .env\n" + HANG])
    with agent.start() as process:
        agent.hanging_child()
        process.kill()
    pinned.git("switch", "-q", "main")
    said = pinned.keystone("run", "--agent", "true", expect=3).stderr
    folder = said.split("earlier version in ")[1].split(", then")[0]
    assert Path(folder, ".env").read_text() == "MODE=mine\n"
    assert not (pinned.path / ".keystone/loop/checkpoint.json").exists()


def test_a_person_fixes_what_stopped_the_run_and_it_goes_on(make_repo):
    repo = make_repo(shop.FILES | {"plan.md": shop.PLAN})
    repo.keystone("init", "--workflow", "lean")
    repo.keystone("plan", "approve")
    agent = Agent(repo, implement=[SOLVE])
    command = f"API_TOKEN=not-for-the-disk {agent.command}"
    assert "no_coverage" in repo.keystone("run", "--agent", command, expect=11).stdout
    assert "not-for-the-disk" not in repo.read(".keystone/loop/run.json")

    shop.add_test(repo)
    repo.commit()
    assert "--agent" in repo.keystone("run", "--resume", expect=2).stderr
    assert agent.run("--resume")["result"] == "pass"
    assert agent.stages() == ["implement"]


def test_two_worktrees_run_side_by_side(pinned):
    pinned.git("worktree", "add", "-q", "-b", "other", "../other", "HEAD~1")
    other = Repo(pinned.path.with_name("other"), {"plan.md": shop.PLAN}, git=False)
    other.keystone("init")
    other.keystone("plan", "approve")
    waits = 'touch "$here/started"; until [ -f "$here/go" ]; do sleep 0.05; done\n'
    first = Agent(pinned, implement=[waits + SOLVE])
    with first.start() as process:
        try:
            wait_until((first.folder / "started").exists)
            state = pinned.state()
            report = Agent(other, test_first=[ADD_TEST], implement=[SOLVE]).run()
            assert (pinned.state(), pinned.read("shop.py")) == (state, shop.BEFORE)
        finally:
            (first.folder / "go").touch()
    assert process.returncode == 0
    assert pinned.git("branch", "--show-current") != report["branch"]
