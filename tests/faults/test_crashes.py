"""SIGKILL at every write point, and many writers at once."""

import itertools
import shutil
import signal
import subprocess
import sys

import pytest

from keystone import api
from tests.support import tiny
from tests.support.repo import KEYSTONE, Repo

# Python's audit hooks show each write as it is about to happen, so the product needs no hooks.
DIE_AT = """
import os, signal, sys
left = int(sys.argv.pop(1))
def count(event, args):
    global left
    writes = event in ("os.rename", "os.remove") or (event == "open" and args[2] & 3)
    if writes and str(args[0]).startswith(os.getcwd()):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
from keystone.cli.entry import main
sys.exit(main())
"""


@pytest.mark.parametrize(
    "words",
    [
        ("state", "set", "next_skill", "review", "other", "1"),
        ("plan", "approve", "--controlled-exception", "only prose"),
        ("verify", "--no-coverage"),
        ("review", "approve"),
    ],
    ids=lambda words: words[0],
)
def test_after_a_kill_at_any_write_the_next_command_works(make_repo, tmp_path, words):
    start = tiny.ready(make_repo(tiny.project()))
    start.keystone("state", "set", "acknowledged", "yes")
    if words[0] == "review":
        start.keystone("verify", "--no-coverage")
    logged = start.events()

    for point in itertools.count(1):
        repo = Repo(shutil.copytree(start.path, tmp_path / f"killed{point}"), git=False)
        status = repo.run(sys.executable, "-c", DIE_AT, str(point), *words).returncode
        if status == 0:
            break
        assert status == -signal.SIGKILL
        now = api.status(repo.path)
        assert now["verify_result"] is None or now["evidence"] == "fresh"  # state never leads
        repo.keystone(*words)
        assert repo.state()["acknowledged"] == "yes"
        assert repo.events()[: len(logged)] == logged
    assert point > 3


def test_a_torn_telemetry_line_spoils_only_itself(make_repo):
    repo = make_repo()
    repo.keystone("init")
    repo.keystone("state", "set", "next_skill", "verify")
    [log] = repo.path.glob(".keystone/telemetry/events/*.jsonl")
    log.write_bytes(log.read_bytes() + b'{"skill": "ver')
    repo.keystone("state", "set", "next_skill", "review")
    assert len(list(api.events(repo.path))) == 2


def test_32_writers_lose_and_tear_nothing(make_repo):
    repo = make_repo()
    repo.keystone("init")
    script = (
        "import sys; from keystone.store.state_edit import set_by_hand\n"
        "for n in (f'{sys.argv[1]}_{n}' for n in range(5)):\n"
        "    set_by_hand('.', {f'k.{n}': 1, 'next_skill': n})"
    )
    writers = [
        subprocess.Popen([sys.executable, "-c", script, str(n)], cwd=repo.path) for n in range(32)
    ]
    assert [writer.wait() for writer in writers] == [0] * 32
    assert len(repo.state()["k"]) == len({event["note"] for event in repo.events()}) == 160


def test_two_verifies_at_once_are_both_recorded(make_repo, tmp_path):
    # Neither test ends until both have started, so the runs surely overlap.
    meeting = tmp_path / "meeting"
    meeting.mkdir()
    arrive = f"open({str(meeting)!r} + f'/{{os.getpid()}}', 'w').close()"
    body = f"{arrive}\n        while len(os.listdir({str(meeting)!r})) < 2: time.sleep(0.05)"
    repo = tiny.ready(make_repo(tiny.project(body, "[run]\ntimeout = 120\n")))
    runs = [subprocess.Popen([KEYSTONE, "verify"], cwd=repo.path) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    verifies = [event for event in repo.events() if event["skill"] == "verify"]
    assert len({event["run"] for event in verifies}) == 2
    assert len({event["block"] for event in verifies}) == 1
    repo.keystone("check")


def test_a_plan_sealed_while_the_tests_run_records_nothing(make_repo, tmp_path):
    once = tmp_path / "once"
    approve = f"subprocess.run([{KEYSTONE!r}, 'plan', 'approve'], check=True)"
    body = f"if not os.path.exists({str(once)!r}): open({str(once)!r}, 'w').close(); {approve}"
    repo = tiny.ready(make_repo(tiny.project(body)))
    assert "sealed" in repo.keystone("verify", expect=3).stderr
    assert repo.state()["last_decision"] == "block-defined"
