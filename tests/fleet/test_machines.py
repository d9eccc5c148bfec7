"""Two machines, on a real Postgres and a real remote."""

import signal

import pytest

from tests.support.agent import is_running, wait_until
from tests.support.fleet import CONFIG
from tests.support.postgres import PASSWORD

pytestmark = pytest.mark.toolchain("postgres")


def endings(machine):
    machine.fleet("status")
    return {k: v for k, v in machine.json("retro")["fleet"]["outcomes"].items() if v}


def test_a_worker_is_killed_at_each_step_and_the_job_ends_once(machines, notes, tmp_path):
    pause = notes.folder / "pause"
    config = CONFIG.replace('"python', f'"{pause} tests; python')
    machines[0].write({".keystone/config.toml": f'{config}[fleet]\nsetup = "{pause} setup"\n'})
    hook = tmp_path / "remote.git/hooks/post-receive"  # the step is pushed, and not yet stored
    hook.write_text(f"#!/bin/sh\n{pause} pushed\n")
    hook.chmod(0o755)
    machines[0].add("one")

    # The worker runs up to each point in turn, and is killed at the last.
    walks = [["setup"], ["tests"], ["test-first"], ["test-first", "pushed"], ["implement", "tests"]]
    walks.append(["implement", "pushed"])
    for turn, points in enumerate(walks):
        notes.hold(points[0])
        count = len(notes.reached(points[0])) + 1
        with machines[turn % 2].worker(notes, "--lease", "1"):
            caller = notes.wait_for(points[0], count)
            for point in points[1:]:
                notes.hold(point)
                count = len(notes.reached(point)) + 1
                notes.release(points[0])
                caller = notes.wait_for(point, count)
        if points[-1] == "pushed":  # that is the remote's own process
            notes.release("pushed")
        wait_until(lambda caller=caller: not is_running(caller))
        if points[-1] != "pushed":
            notes.release(points[-1])

    assert machines[0].work(notes) == {"one": "passed"}
    log = machines[0].json("fleet", "log", "one", env=machines[0].env)
    assert [row["stage"] for row in log["rows"] if row["counted"]] == ["test-first", "implement"]
    assert len(notes.reached("test-first")) == 3  # never again once it was stored
    machines[1].fleet("land", "one")
    assert machines[1].git("ls-remote", "origin", "main")[:40] == machines[0].git(
        "rev-parse", "main"
    )
    assert endings(machines[0]) == {"passed": 1, "landed": 1}


def test_a_frozen_worker_that_wakes_overwrites_nothing(machines, notes):
    here, there = machines
    branch = here.add("one")["one"]["branch"]
    notes.hold("implement")
    with here.worker(notes, "--lease", "1", "--until-idle") as frozen:
        notes.wait_for("implement")
        frozen.send_signal(signal.SIGSTOP)
        notes.implements("one", "echo \"def value(text): return text + '!'  # $$\" > job_one.py")
        notes.release("implement")
        assert there.work(notes) == {"one": "passed"}
        tip = there.git("ls-remote", "origin", branch)
        frozen.send_signal(signal.SIGCONT)
        assert frozen.wait(600) == 0
    assert there.git("ls-remote", "origin", branch) == tip
    assert (endings(there), len(notes.reached("test-first"))) == ({"passed": 1}, 1)


def test_the_database_and_the_remote_may_be_away(machines, notes, postgres, tmp_path):
    here, there = machines
    here.add("one", "two", "three")
    notes.hold("implement")
    with here.worker(notes, "--until-idle", "--slots", "2") as first:
        notes.wait_for("implement", 2)
        with there.worker(notes, "--until-idle") as second:
            notes.wait_for("implement", 3)
            postgres.stop()
            try:
                said = here.fleet("status", expect=1).stderr
                (tmp_path / "remote.git").rename(tmp_path / "away")
                notes.release("implement")
                wait_until(lambda: notes.read("output").count("waiting for the database") == 2)
            finally:
                postgres.start()
            wait_until(lambda: set(here.statuses().values()) == {"waiting"})
            (tmp_path / "away").rename(tmp_path / "remote.git")
            assert (first.wait(600), second.wait(600)) == (0, 0)
    assert (endings(there), len(notes.reached("implement"))) == ({"passed": 3}, 3)
    assert "Cannot use the fleet's database" in said
    assert PASSWORD not in said + notes.read("output")
    assert here.run("grep", "-rl", PASSWORD, str(tmp_path)).stdout == ""


def test_what_other_machines_could_not_use_is_refused(machines, make_repo):
    here, _ = machines
    here.commit()
    assert "Push it first" in here.fleet("add", "plans/one.md", expect=1).stderr
    assert "nowhere" in here.fleet("add", "plans/one.md", "--remote", "nowhere", expect=1).stderr
    assert here.jobs("add", "plans/one.md", "--base", "HEAD~1")
    other = make_repo({"other": ""}).keystone("fleet", "status", expect=1, env=here.env)
    assert "another repository" in other.stderr
