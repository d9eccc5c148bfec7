"""Starting, excluding, killing and resuming runs."""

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
    assert statuses(pinned, report) == ["baseline", "interrupted", "kept"]
    assert pinned.git("show", "HEAD:half.py") == "half = 1"
    assert report["steps"] == 1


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
