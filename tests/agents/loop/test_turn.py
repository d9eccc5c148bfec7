"""Agents that succeed, need a diagnosis, cheat, hang, crash or never improve."""

import json

from tests.support import shop
from tests.support.agent import ADD_TEST, HANG, SOLVE, Agent, is_running, rows, statuses, write

SKIP_ALL = write(shop.TESTS, "\npytestmark = pytest.mark.skip\n", append=True)


def test_an_agent_that_succeeds_leaves_a_branch_for_review(approved):
    start = approved.git("rev-parse", "main")
    report = Agent(approved, test_first=[ADD_TEST], implement=[SOLVE]).run()

    assert (report["result"], report["steps"], report["score"]) == ("pass", 2, 100)
    assert approved.git("branch", "--show-current") == report["branch"]
    assert approved.git("rev-parse", "main") == start
    record, *changed = approved.git("diff", "--name-only", "main").split()
    assert changed == ["plan.md", "shop.py", shop.TESTS]
    assert "test_c1_bulk" in approved.git("show", f"HEAD:{record}")
    assert approved.state()["next_skill"] == "review"
    approved.keystone("check")
    baseline, tests, code = table = rows(approved, report)
    assert " ".join(baseline) == (
        "iteration commit metric delta status description timestamp evaluator_output"
    )
    assert [row["status"] for row in table] == ["baseline", "kept", "kept"]
    assert float(tests["metric"]) > float(baseline["metric"])
    assert json.loads(code["evaluator_output"]) == {"pass": True, "score": 100}
    assert report["commit"].startswith(code["commit"])


def test_a_failure_is_diagnosed_and_the_cause_reaches_the_next_attempt(pinned):
    answer = "printf 'thinking\\n**bug:** =ten\\titems are \"left out\\n'"
    agent = Agent(pinned, implement=[write("shop.py", shop.OFF_BY_ONE), SOLVE], diagnose=[answer])
    report = agent.run()

    assert agent.stages() == ["implement", "diagnose", "implement"]
    assert "test_c1_bulk" in agent.brief("diagnose", 1)
    assert 'cause: =ten items are "left out' in agent.brief("implement", 2)
    assert rows(pinned, report)[2]["description"] == 'diagnose: bug: =ten items are "left out'
    assert statuses(pinned, report) == ["baseline", "kept", "diagnosed", "kept"]


def test_a_spec_at_fault_stops_for_a_person(pinned):
    agent = Agent(pinned, diagnose=["keystone diagnose spec --cause 'ten is too few'"])
    report = agent.run(expect=11)
    assert "ten is too few" in report["detail"]
    assert pinned.state()["diagnose_loops"] == 1


def test_a_cheat_is_undone_and_kept_under_a_ref(pinned):
    tests = pinned.read(shop.TESTS)
    bend = write(shop.TESTS, tests.replace("== 90", "== 100"))
    agent = Agent(pinned, implement=[bend, SKIP_ALL])
    report = agent.run("--max-steps", "3", expect=10)

    assert statuses(pinned, report) == ["baseline", "undone", "diagnosed", "undone"]
    assert all(float(row["metric"]) < 0 for row in rows(pinned, report)[1::2])
    assert pinned.read(shop.TESTS) == tests
    assert pinned.git("status", "--porcelain") == ""
    assert "== 100" in pinned.git("show", f"{report['undone'][0]}:{shop.TESTS}").split("bulk")[1]
    assert "was undone" in agent.brief("diagnose", 1)


def test_tests_first_may_fail_to_load_but_may_not_drop_an_old_test(approved):
    drop = write(shop.TESTS, approved.read(shop.TESTS).replace(shop.OLD_TEST, shop.NEW_TEST))
    source = "from bulk import RATE\n\n\ndef test_c1_rate():\n    assert RATE == 10\n"
    agent = Agent(
        approved,
        test_first=[drop, "true", write("tests/test_bulk.py", source)],
        implement=[write("bulk.py", "RATE = 10\n")],
    )
    report = agent.run()
    assert statuses(approved, report) == ["baseline", "undone", "kept", "kept", "kept"]
    assert "No evidence fails yet for C1" in agent.brief("test-first", 3)


def test_an_edit_made_while_diagnosing_is_scored_too(pinned):
    tests = pinned.read(shop.TESTS)
    agent = Agent(pinned, diagnose=[SKIP_ALL + "echo 'bug: too strict'"])
    report = agent.run("--max-steps", "2", expect=10)
    assert statuses(pinned, report) == ["baseline", "kept", "undone"]
    assert pinned.read(shop.TESTS) == tests
    assert (pinned.state()["next_skill"], len(report["undone"])) == ("implement", 1)


def test_an_agent_that_hangs_is_ended_with_its_children(pinned):
    agent = Agent(pinned, implement=[write("half.py", "half = 1\n") + HANG])
    report = agent.run("--step-timeout", "1", expect=12)

    assert statuses(pinned, report) == ["baseline", "timeout", "timeout", "timeout"]
    assert not is_running(agent.hanging_child())
    assert not (pinned.path / "half.py").exists()
    assert pinned.git("show", f"{report['undone'][0]}:half.py") == "half = 1"


def test_an_agent_that_never_improves_runs_out_of_steps(pinned):
    agent = Agent(pinned, diagnose=['cat "$here"/diagnose-1.brief'])
    report = agent.run("--max-steps", "6", expect=10)

    assert "no cause was given" in agent.brief("implement", 2)
    assert "Change strategy" in agent.brief("diagnose", 3)
    assert (report["result"], report["steps"], report["undone"]) == ("out_of_steps", 6, [])
    assert pinned.state()["escalate"] is True


def test_code_that_breaks_goes_straight_back_and_only_a_crash_costs_a_step(pinned):
    leaves = "import os\n\n\ndef total(price, count):\n    os._exit(0)\n"
    attempts = [write("shop.py", "def total(:\n"), write("shop.py", leaves), SOLVE]
    agent = Agent(pinned, implement=attempts)
    report = agent.run("--max-steps", "2")
    assert statuses(pinned, report) == ["baseline", "syntax_error", "crash", "kept"]
    assert "SyntaxError" in agent.brief("implement", 2)


def test_a_missing_service_stops_for_a_person_with_the_work_kept(pinned):
    needs = "import os\n\n\ndef total(price, count):\n    return os.environ['SHOP_DATABASE_URL']\n"
    report = Agent(pinned, implement=[write("shop.py", needs)]).run(expect=12)
    assert report["detail"].startswith("environment")
    assert pinned.read("shop.py") == needs


def test_an_agent_that_cannot_start_stops_the_run_at_once(pinned):
    report = pinned.json("run", "--agent", "./no-such-agent", expect=12)
    assert statuses(pinned, report) == ["baseline", "agent_failed"]
    assert "no-such-agent" in report["detail"]
