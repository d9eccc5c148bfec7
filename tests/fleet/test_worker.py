"""One machine, on SQLite."""

import signal

from tests.support.agent import is_running, wait_until
from tests.support.fleet import CONFIG


def test_slots_fill_and_ctrl_c_leaves_every_job_resumable(laptop, notes):
    laptop.write({"helper.py": "# mine\n"})
    laptop.add("one", "two", "three")
    notes.hold("implement")
    with laptop.worker(notes, "--slots", "2") as worker:
        notes.wait_for("implement", 2)
        assert laptop.statuses() == {"one": "running", "two": "running", "three": "queued"}
        assert "only one" in laptop.fleet("work", "--agent", "true", expect=3).stderr
        worker.send_signal(signal.SIGINT)
        assert worker.wait(600) == 130
    assert not any(map(is_running, notes.reached("implement")))
    assert set(laptop.statuses().values()) == {"queued"}

    notes.release("implement")
    assert set(laptop.work(notes, "--slots", "2").values()) == {"passed"}
    assert len(notes.reached("test-first")) == 3
    assert laptop.git("status", "--porcelain") == "M helper.py"
    retro = laptop.json("retro")
    assert (retro["verify"]["pass"], retro["fleet"]["steps_per_pass"]) == (3, 2)
    assert "Keystone: " in laptop.keystone("report").stdout


def test_a_failed_job_holds_back_its_follower_until_a_person_fixes_it(laptop, notes):
    notes.implements("one", "echo 'def value(text): return text' > job_one.py")
    first = laptop.add("one")["one"]
    laptop.fleet("add", "plans/two.md", "--after", "one")
    assert laptop.work(notes, "--max-steps", "2") == {"one": "failed", "two": "queued"}
    assert "test_c1_one" in laptop.fleet("log", "one").stdout
    laptop.fleet("land", "one", expect=3)

    laptop.git("switch", "-q", first["branch"])
    laptop.write({"job_one.py": 'def value(text):\n    return text + "!"\n', "NOTES": "mine"})
    laptop.commit()
    laptop.git("switch", "-q", "main")
    notes.implements("one", "")
    laptop.fleet("retry", "one")
    assert laptop.work(notes, "--max-steps", "2") == {"one": "passed", "two": "passed"}
    assert "has not landed" in laptop.fleet("land", "two", expect=3).stderr
    assert laptop.statuses("land", "two", "one") == {"one": "landed", "two": "landed"}
    assert (laptop.read("NOTES"), laptop.worktrees()) == ("mine", [])


def test_set_up_cancel_retry_and_a_usage_limit(laptop, notes):
    broken = "echo 'error: no such package' >&2; exit 4"
    laptop.write({".keystone/config.toml": f'{CONFIG}[fleet]\nsetup = "{broken}"\n'})
    laptop.add("one")
    notes.hold("implement")
    with laptop.worker(notes):
        wait_until(lambda: "BLOCKED" in notes.read("output"))
        assert "exited 4: error: no such package" in laptop.jobs()["one"]["detail"]
        laptop.edit(".keystone/config.toml", broken, "touch prepared")
        laptop.fleet("retry", "one")
        agent = notes.wait_for("implement")
        assert laptop.statuses("cancel", "one") == {"one": "cancelled"}
        wait_until(lambda: not is_running(agent) and not laptop.worktrees())

        limited = '[ -e "$notes/limited" ] || { touch "$notes/limited"; exit 75; }\n'
        solves = "[ -e prepared ] && printf 'def value(text): return text + \"!\"' > job_one.py"
        notes.implements("one", limited + solves)
        notes.release("implement")
        laptop.fleet("retry", "one")
        wait_until(lambda: "PASSED" in notes.read("output"))
    log = laptop.json("fleet", "log", "one", env=laptop.env)
    assert (log["steps"], len(notes.reached("test-first"))) == (2, 1)
    assert "usage_limit" in [row["status"] for row in log["rows"]]
    assert "prepared" not in laptop.git("ls-tree", log["branch"])


def test_a_worker_whose_hours_are_over_hands_its_job_back(laptop, notes):
    laptop.add("one")
    notes.hold("test-first")
    assert laptop.work(notes, "--max-hours", "0.0005") == {"one": "queued"}
