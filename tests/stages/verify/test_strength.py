import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import shop
from tests.support.repo import KEYSTONE
from tests.support.shop import findings, reasons

CALL = "assert total(10, 10) == 90"


def stamps(repo):
    files = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {path: path.lstat().st_mtime_ns for path in files}


def test_an_exact_test_passes_and_its_survivors_are_to_dos(written):
    written.edit(shop.TESTS, CALL, "assert total(10, 20) == 180")
    before = stamps(written)
    report = written.json("verify", "--strength")
    assert stamps(written) == before
    strength = report["strength"]
    assert (strength["strong"], strength["exempt"]) == (["C1"], ["C2: it is marked (keep)"])
    assert {"path": "shop.py", "line": 2, "change": "`>=` became `>`"} in strength["survivors"]
    assert strength["mutants"] == strength["killed"] + len(strength["survivors"])
    assert findings(report) == ["survivor"]
    assert written.json("verify")["strength"] is None


@pytest.mark.parametrize(
    "body",
    [
        "assert callable(total)",
        "assert total(10, 10) == total(10, 10)",
        'assert "count >= 10" in __import__("inspect").getsource(total)',
    ],
)
def test_a_test_that_checks_nothing_is_weak(written, body):
    written.edit(shop.TESTS, CALL, body)
    report = written.json("verify", "--strength", expect=11)
    assert (reasons(report), report["strength"]["weak"]) == (["weak_evidence"], ["C1"])


def test_weak_evidence_goes_back_to_the_tests_and_needs_no_waiver(approved):
    approved.write({".keystone/config.toml": "[verify]\nstrength = true\n"})
    approved.write({"tests/test_bulk.py": "import shop\ndef test_c1():\n    assert shop.bulk\n"})
    approved.keystone("test-first")
    approved.write({"shop.py": f"{shop.BEFORE}\n\ndef bulk(count):\n    return count >= 10\n"})
    approved.keystone("implement", "done")
    shown = approved.keystone("verify", expect=11, env={"GITHUB_ACTIONS": "true"})
    assert "shop.py:6: `>=` became `>`, and no test noticed" in shown.stdout
    assert "file=shop.py,line=6::" in shown.stdout + shown.stderr
    assert approved.json("status")["next_skill"] == "test-first"

    approved.edit("tests/test_bulk.py", "shop.bulk", "shop.bulk(10) and not shop.bulk(9)")
    approved.keystone("test-first")
    approved.keystone("implement", "done")
    report = approved.json("verify")
    assert (report["waivers"], report["findings"]) == ([], [])


def test_a_run_hands_weak_evidence_to_the_agent(approved, tmp_path):
    agent = tmp_path / "agent.sh"
    agent.write_text(
        """brief=$(cat)
case $KEYSTONE_STAGE:$brief in
  test-first:*"no test noticed"*) check='shop.bulk(10)' ;;
  test-first:*) check=shop.bulk ;;
  *) grep -q bulk shop.py ||
       printf 'def bulk(count):\\n    return count >= 10\\n' >>shop.py; exit ;;
esac
printf 'import shop\\ndef test_c1():\\n    assert %s\\n' "$check" >tests/test_bulk.py
"""
    )
    approved.write({".keystone/config.toml": "[verify]\nstrength = true\n"})
    approved.commit()
    approved.keystone("run", "--agent", f"sh {agent}")
    assert "shop.bulk(10)" in approved.read("tests/test_bulk.py")


def test_tests_of_an_old_build_are_weak(make_repo):
    settings = {"pytest.ini": "[pytest]\npythonpath = out\n", ".gitignore": "out\n"}
    repo = make_repo(shop.FILES | settings)
    repo.write({"plan.md": shop.PLAN, "shop.py": shop.OFF_BY_ONE, "out/shop.py": shop.RIGHT})
    shop.add_test(repo)
    [reason] = repo.json("verify", "--strength", expect=11)["blocking_reasons"]
    assert "does not rebuild" in reason["detail"]


def test_code_that_is_loaded_from_elsewhere_is_not_measured(written):
    written.write({"pytest.ini": f"[pytest]\npythonpath = {written.path}\n"})
    strength = written.json("verify", "--strength", "--test-cmd", "pytest")["strength"]
    assert strength["not_measured"] == ["C1: its evidence runs code outside the scratch copy"]
    assert (strength["mutants"], strength["strong"]) == (0, [])


def test_a_spent_budget_is_neither_weak_nor_strong(written):
    written.write({".keystone/config.toml": "[verify]\nstrength_budget = 0.001\n"})
    strength = written.json("verify", "--strength")["strength"]
    assert "strength_budget" in strength["not_measured"][0]
    assert strength["strong"] == strength["weak"] == []


def test_a_command_is_evidence_too(written):
    command = f"{sys.executable} -c 'import shop; assert shop.total(10, 10) == 90'"
    plan = f"## Done criteria\n- A1: Bulk\n  - run: `{command}`\n- A2: It loads\n"
    written.write({"plan.md": f"{plan}  - run: `{sys.executable} -c 'import shop'`\n"})
    strength = written.json("verify", "--strength", expect=11)["strength"]
    assert (strength["strong"], strength["weak"]) == (["A1"], ["A2"])


def test_an_interrupt_ends_the_mutants_and_leaves_the_tree(written, tmp_path):
    marker = tmp_path / "pid"
    hang = f"open({str(marker)!r}, 'w').write(str(os.getpid())); __import__('time').sleep(600)"
    written.edit(shop.TESTS, CALL, f"if total(10, 10) != 90: {hang}")
    before = stamps(written)
    with subprocess.Popen([KEYSTONE, "verify", "--strength"], cwd=written.path) as process:
        while process.poll() is None and not (marker.exists() and marker.read_text()):
            time.sleep(0.05)
        os.kill(process.pid, signal.SIGINT)
    assert process.returncode == 130
    pid = int(marker.read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    assert stamps(written) == before
