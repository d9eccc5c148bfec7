"""Projects as the first release left them open whole, and their work goes on."""

import shutil
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.agent import SOLVE, Agent, statuses

V1 = Path(__file__).with_name("v1")
FAILED, PASSED = "20261225-171616-dc79c6", "20261225-171621-befc89"
PULLED = "20261225-171628-62c4c9"


def restore(repo, name, branch):
    repo.git("init", "-q")
    repo.run("git", "fast-import", stdin=(V1 / name / "history.txt").read_text(), expect=0)
    repo.git("checkout", "-qf", branch)
    shutil.copytree(V1 / name / "records", repo.path / ".keystone", dirs_exist_ok=True)
    return repo


@pytest.fixture
def verified(make_repo):
    return restore(make_repo(git=False), "verified", "main")


def test_the_pass_and_the_green_gate_still_count(verified):
    verified.keystone("state", "validate")
    verified.keystone("check")
    verified.keystone("check", "--push")
    verified.write({"shop.py": shop.OFF_BY_ONE})
    verified.keystone("check", expect=3)
    verified.keystone("check", "--push", expect=3)


def test_receipts_and_telemetry_are_read(verified):
    assert "test_failed" in verified.keystone("report", FAILED).stdout
    assert "Covered by test_multiplies" in verified.keystone("report", PASSED).stdout
    assert verified.json("report", PULLED)["origin"] == "tester-eca01ced"
    retro = verified.json("retro")
    assert (retro["damaged_lines"], retro["verify"]["fail_bug"]) == (0, 1)


def test_the_block_goes_on_through_its_own_workflow(verified):
    events = verified.events()
    assert verified.json("verify")["next_skill"] == "audit"
    verified.keystone("stage", "run", "audit")
    verified.keystone("review", "approve")
    state = verified.state()
    assert (state["review_result"], state["notes"]) == ("pass_with_risks", {"mine": "café"})
    assert verified.events()[: len(events)] == events


def test_the_pins_and_the_baseline_hold(verified):
    verified.edit(shop.TESTS, "== 90", "> 0")
    verified.edit(shop.TESTS, shop.OLD_TEST, "")
    assert shop.reasons(verified.json("verify", expect=10)) == ["test_lost", "test_changed"]


def test_the_shared_ref_is_pulled(verified, make_repo):
    clone = make_repo()
    clone.git("remote", "add", "origin", str(verified.path))
    clone.keystone("init")
    clone.keystone("share", "pull")
    assert clone.json("report", FAILED)["result"] == "fail_bug"


def test_an_interrupted_run_resumes(make_repo):
    repo = restore(make_repo(git=False), "interrupted", "keystone-run/20261225-171639-e6c24e")
    report = Agent(repo, implement=[SOLVE]).run("--resume")
    assert statuses(repo, report) == ["baseline", "interrupted", "kept"]
