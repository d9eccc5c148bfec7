"""Each kind of evidence, through a real run."""

import pytest

from tests.support import shop
from tests.support.shop import add_test, findings, reasons, results

PLAN = """## Done criteria
- C1: By its id in a name
- C2: By a docstring
- C3: By a comment
- C4: One parameter is skipped
  - test: `test_sizes`
- C5: One link is skipped
  - test: `test_multiplies`
  - test: `test_later`
- C6: By a command
  - run: `python -c "import shop"`
- C7: By the contract
- [x] C8: Ticked, and in prose `python -c pass`
- C9: Stated (manual)
- C10: Stated, but not manual
- C11: Cited (minor)
  - cite: shop.py:1 "def total(price, count):"
- C12: Cited, but gone (minor)
  - cite: shop.py:1 "def discount():"
- C13: By a command that rewrites
  - run: `ruff check --fix`
"""
TESTS = '''def test_a():
    """Covers C2."""
    assert total(1, 1)


# C3
def test_b():
    assert total(1, 2)


@pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.skip)])
def test_sizes(n):
    assert total(1, n)


@pytest.mark.skip
def test_later():
    assert total(1, 3)
'''


def test_what_counts_as_evidence(written):
    written.write(
        {"plan.md": PLAN, "test_contract.md": "| Id | Test |\n|---|---|\n| C7 | `test_a` |\n"}
    )
    add_test(written, TESTS)
    report = written.json("verify", "--evidence", "c9=seen", "--evidence", "C10=seen", expect=11)

    unmet = [name for name, result in results(report).items() if result == "NO_COVERAGE"]
    assert (reasons(report), unmet) == (["no_coverage"], ["C5", "C8", "C10", "C12", "C13"])
    by_id = {each["id"]: each for each in report["criteria"]}
    met = {name: each for name, each in by_id.items() if name not in unmet}
    assert [name for name, each in met.items() if not each["executed"]] == ["C9", "C11"]
    [absence] = by_id["C8"]["citations"]
    assert absence["quote"] == PLAN.splitlines()[absence["lines"][0] - 1]
    assert "C8" in absence["absent"]
    assert "plan link" in absence["search"]


@pytest.mark.parametrize("command", ["exit 4", "python -m unwritten", "./bin/unwritten"])
def test_a_failing_command_fails_its_criterion_and_a_statement_cannot_mend_it(written, command):
    written.write({"plan.md": f"## Done criteria\n- C1: Runs (manual)\n  - run: `{command}`\n"})
    report = written.json("verify", "--evidence", "C1=fine", expect=10)
    assert (reasons(report), results(report)) == (["command_failed"], {"C1": "FAIL"})


def test_an_inconsistent_plan_is_the_plans_fault(written):
    written.write(
        {
            "plan.md": shop.PLAN + "- C1: Again\n",
            "test_contract.md": "| Id | Test |\n|---|---|\n| C7 | `test_a` |\n",
        }
    )
    assert reasons(written.json("verify", expect=11)) == ["plan_inconsistent"] * 2


def test_an_id_in_a_test_from_before_the_base_links_nothing_even_if_it_moves(written):
    (written.path / "plan.md").unlink()
    written.commit()
    written.write({"plan.md": shop.PLAN})
    written.git("mv", shop.TESTS, "tests/test_moved.py")
    assert results(written.json("verify", "--base", "HEAD", expect=11))["C1"] == "NO_COVERAGE"
    assert results(written.json("verify", "--base", "HEAD~1"))["C1"] == "PASS"


def test_a_link_follows_a_renamed_test(implemented):
    implemented.edit(shop.TESTS, "test_empty_order", "test_nothing_ordered")
    implemented.edit(shop.TESTS, "test_c1_bulk", "test_bulk")
    implemented.keystone("verify")
    implemented.edit("plan.md", "test_empty_order", "test_nothing_ordered")
    implemented.keystone("verify")
    implemented.edit("plan.md", "test_nothing_ordered", "test_multiplies")
    implemented.edit(shop.TESTS, shop.KEPT_TEST.replace("empty_order", "nothing_ordered"), "")
    assert reasons(implemented.json("verify", expect=11))[0] == "plan_changed"


def test_a_controlled_exception_needs_no_tests_but_evidence_for_everything(make_repo):
    repo = make_repo({"plan.md": "## Done criteria\n- C1: The guide is clear\n- C2: It is short\n"})
    repo.keystone("init")
    step = repo.json("plan", "approve", "--controlled-exception", "only prose changes")
    assert step["next_skill"] == "implement"
    assert reasons(repo.json("verify", "--evidence", "C1=read it", expect=11)) == ["no_coverage"]
    stated = ("--evidence", "C1=read it", "--evidence", "C2=one page")
    written = repo.read(repo.json("verify", *stated)["report"])
    assert "### Done Criteria Evidence" in written
    assert "only prose changes" in written
    assert "Behavior Checks" not in written
    assert repo.json("review", "approve")["decision"] == "review-pass-with-risks"
    repo.keystone("verify", "--no-state", *stated)  # as CI would, from the contract


def test_green_evidence_that_skipped_test_first_is_a_finding(approved):
    add_test(approved)
    approved.write({"shop.py": shop.RIGHT})
    approved.keystone("state", "set", "last_decision", "implement-complete")
    assert findings(approved.json("verify")) == ["never_seen_red"]


GO_TEST = """package app

import "testing"

// Covers C1.
func TestAdds(t *testing.T) {
	t.Run("C2 carries", func(t *testing.T) {
		if 5+5 != 10 {
			t.Fatal("no carry")
		}
	})
}
"""


@pytest.mark.toolchain("go")
def test_ids_in_go_comments_and_subtests(make_repo):
    repo = make_repo({"go.mod": "module app\n\ngo 1.21\n"})
    repo.write({"app_test.go": GO_TEST, "plan.md": "## Done criteria\n- C1: Adds\n- C2: Carries\n"})
    assert results(repo.json("verify", "--base", "HEAD")) == {"C1": "PASS", "C2": "PASS"}
