import pytest

from tests.support import shop
from tests.support.shop import add_test, findings, reasons, results

NEXT_PLAN = "## Done criteria\n- C1: Refunds restore the stock\n"


def test_a_plan_without_criteria_is_refused_and_changes_nothing(make_repo):
    repo = make_repo({"specs/001-cart/spec.md": "# Cart\n"})
    repo.keystone("init")
    before = repo.state()
    assert "specs/001-cart/spec.md" in repo.keystone("plan", "approve", expect=3).stderr
    repo.keystone("plan", "new", "Cart")
    assert "unfilled" in repo.keystone("plan", "approve", expect=3).stderr
    assert repo.state() | {"artifacts": {}} == before


def test_approving_an_unchanged_plan_is_no_amendment(approved):
    approved.edit("plan.md", "[ ] C1", "[x] C1")
    approved.keystone("plan", "approve")
    assert approved.state()["writing_plan_revisions"] == 0
    add_test(approved, "def test_c1_vacuous():\n    assert total(1, 1) == 1\n")
    approved.keystone("test-first", expect=3)


def test_an_amendment_keeps_the_block_and_frees_only_the_changed_pins(implemented):
    block = implemented.state()["current_block"]
    implemented.edit("plan.md", "a tenth", "a fifth")
    implemented.keystone("plan", "approve")
    implemented.edit(shop.TESTS, "== 90", "== 80")
    implemented.edit("shop.py", "* 9", "* 8")
    assert "never seen red: C1" in implemented.keystone("test-first").stdout
    implemented.keystone("implement", "done")
    report = implemented.json("verify")
    assert (findings(report), report["waivers"], report["block"]) == (["never_seen_red"], [], block)
    implemented.edit(shop.TESTS, "total(50, 0) == 0", "total(50, 0) >= 0")
    assert reasons(implemented.json("verify", expect=10)) == ["test_changed"]


def test_the_next_block_starts_afresh_even_before_a_commit(implemented):
    implemented.keystone("plan", "link", "C1", "test_multiplies")
    implemented.keystone("plan", "waive", "test_multiplies", "--reason", "for the old block")
    implemented.keystone("verify")
    implemented.keystone("review", "approve")
    old = implemented.state()["current_block"]
    implemented.write({"plan.md": NEXT_PLAN})
    implemented.keystone("plan", "approve")

    state = implemented.state()
    assert state["current_block"] != old
    assert (state["verify_result"], state["review_result"]) == (None, None)
    assert "test_multiplies" not in implemented.read("test_contract.md")
    assert "for the old block" in implemented.read(f".keystone/contracts/{old}.md")
    implemented.keystone("state", "set", "last_decision", "implement-complete")
    assert reasons(implemented.json("verify", expect=12)) == ["no_contract"]


@pytest.mark.parametrize("plan", [NEXT_PLAN, shop.PLAN.replace("a tenth", "a fifth")])
def test_a_teammates_links_for_an_earlier_plan_are_cleared(make_repo, plan):
    contract = "| Criterion | Test |\n|---|---|\n| C1 | `test_multiplies` |\n"
    repo = make_repo(shop.FILES | {"plan.md": shop.PLAN, "test_contract.md": contract})
    repo.write({"plan.md": plan})
    repo.commit()
    repo.keystone("init")
    repo.keystone("plan", "approve")
    assert "test_multiplies" not in repo.read("test_contract.md")


def test_abandoning_a_block_does_not_launder_a_lost_test(implemented):
    implemented.edit(shop.TESTS, shop.OLD_TEST, "")
    implemented.keystone("plan", "approve", "--new-block")
    implemented.keystone("state", "set", "last_decision", "implement-complete")
    report = implemented.json("verify", expect=10)
    assert (reasons(report), results(report)["C1"]) == (["test_lost"], "PASS")


def test_a_command_that_appears_later_is_held_from_then_on(make_repo):
    repo = make_repo({"plan.md": "## Done criteria\n- C1: Bulk orders cost less\n"})
    repo.keystone("init")
    repo.keystone("plan", "approve")
    repo.write({"pytest.ini": shop.FILES["pytest.ini"], shop.TESTS: shop.FILES[shop.TESTS]})
    add_test(repo)
    repo.keystone("test-first")  # `shop` does not exist yet, which counts as failing
    repo.write({"shop.py": shop.RIGHT})
    repo.keystone("implement", "done")
    assert reasons(repo.json("verify", "--test-cmd", "pytest -q", expect=11)) == ["command_changed"]
    repo.keystone("verify")


def test_an_amendment_that_drops_a_criterion_drops_its_rows(approved):
    approved.keystone("plan", "link", "C2", "test_multiplies")
    approved.write({"plan.md": shop.PLAN.partition("- [ ] C2")[0]})
    approved.keystone("plan", "approve")
    assert "C2" not in approved.read("test_contract.md")


def test_an_exception_written_by_hand_is_set_aside_and_kept(approved):
    approved.write({"test_contract.md": "## Controlled exception\n\nReason: trust me\n"})
    step = approved.json("plan", "approve")
    assert step["next_skill"] == "test-first"
    assert "trust me" in approved.read(f".keystone/contracts/{step['block']}.md")
