"""One history of runs: the latest run on a tree has the last word, whichever command made it."""

import pytest

from keystone.store.history import latest_results
from tests.support import shop
from tests.support.gates import FULL, SHOP, config, gate, touch

MOODY = 'def test_moody():\n    assert not os.environ.get("BAD")\n'
MOODY_ID = f"{shop.TESTS}::test_moody"
BAD = {"env": {"BAD": "1"}}


@pytest.fixture
def moody(written):
    shop.add_test(written, MOODY)
    written.keystone("init", "--entry-mode", "build-ready")
    return written


def test_a_red_verify_ends_a_green_gate_and_the_test_is_flaky(moody):
    gate(moody, *FULL)
    assert moody.json("verify", expect=10, **BAD)["flaky"] == [MOODY_ID]
    moody.keystone("check", "--push", expect=3)
    again = gate(moody, *FULL)
    assert (again["reused"], again["flaky"]) == (False, [MOODY_ID])


@pytest.mark.parametrize("plan", ["plan.md", "docs/other.md"])
def test_a_red_gate_ends_a_pass(moody, plan):
    moody.write({plan: shop.PLAN})
    moody.keystone("verify", "--plan", plan)
    gate(moody, *FULL, **BAD)
    assert MOODY_ID in moody.keystone("check", expect=3).stderr
    moody.keystone("review", "approve", expect=3)
    assert moody.json("verify", "--plan", plan)["flaky"] == [MOODY_ID]
    moody.keystone("check")


def test_a_verify_without_state_ends_a_memo_unless_told_to_write_nothing(written):
    shop.add_test(written, MOODY)
    gate(written, *FULL)
    written.keystone("verify", "--no-state", expect=10, **BAD)
    written.keystone("check", "--push")
    written.keystone("verify", expect=10, **BAD)
    written.keystone("check", "--push", expect=3)


def test_a_failure_of_another_gate_or_on_another_tree_leaves_a_pass_alone(moody):
    moody.write(config(typecheck="false"))
    moody.keystone("verify")
    assert gate(moody, *FULL)["verdict"] == "NOT VERIFIED"
    touch(moody, "shop.py")
    gate(moody, *FULL, **BAD)
    moody.write({"shop.py": shop.RIGHT})
    moody.keystone("check")


def test_one_full_verify_runs_the_tests_once_for_the_review_and_the_push(moody):
    moody.write(config(build="true"))
    report = moody.json("verify", "--full")
    assert len(list(moody.path.glob(".keystone/runs/*/logs/*-test.log"))) == 1
    assert report["commands"][-1]["command"] == "true"
    moody.keystone("check", "--push")
    assert "full gate: green" in moody.keystone("review", "approve").stdout
    results = latest_results(moody.path, report["tree"])
    assert results.is_whole and [test.status for test in results.tests] == ["passed"] * 4


def test_another_gates_failure_fails_a_full_verify(moody):
    moody.write(config(typecheck="false"))
    assert shop.reasons(moody.json("verify", "--full", expect=10)) == ["command_failed"]
    moody.keystone("check", "--push", expect=3)


def test_with_no_remote_a_commit_stays_in_the_change_until_it_has_passed(make_repo):
    repo = make_repo(SHOP)
    gate(repo)
    repo.edit("shop/price.py", "- 1", "- 2")
    repo.commit()
    repo.write({"README.md": "# The shop\n"})
    assert gate(repo)["verdict"] == "NOT VERIFIED"


def test_an_edit_to_a_feature_that_serves_as_the_plan_ends_the_memo(make_repo):
    repo = make_repo(SHOP | {"shop.feature": "Feature: shop\n  Scenario: sums\n    Given 2\n"})
    repo.keystone("init")
    repo.keystone("state", "set", "artifacts.plan_document", "shop.feature")
    gate(repo, *FULL)
    repo.edit("shop.feature", "Given 2", "Given 3")
    repo.keystone("check", "--push", expect=3)
