"""The seal, the base and the spec, through a real run."""

import pytest

from tests.support import shop
from tests.support.shop import add_test, findings, reasons

SPEC = "---\nstatus: approved\n---\n### Scenario S-001: bulk orders\n"
AUDIT = """| Item | Status | Evidence |
|---|---|---|
| S-001 | Conformed | `shop.py:1` `total` "if count >= 10:" |
| S-002 | Conformed | `shop.py:1` `total` "def refund():" |
| S-003 | Not-built | none |

- **audited**: all three
- **unreconciled**:
  - S-003: {}
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a tenth", "a fifth"),
        ("less\n", "less (manual)\n"),
        ("- [ ] C1: Ten or more items cost a tenth less\n", ""),
    ],
)
def test_an_edit_of_a_sealed_criterion_is_plan_changed(implemented, old, new):
    implemented.edit("plan.md", old, new)
    assert reasons(implemented.json("verify", expect=11))[0] == "plan_changed"


def test_a_narrowed_command_is_command_changed(implemented):
    report = implemented.json("verify", "--test-cmd", "python -m pytest -k 'not multi'", expect=11)
    assert reasons(report) == ["command_changed", "test_lost"]


def test_a_bent_pinned_test_fails_until_it_is_waived(implemented):
    implemented.write({"shop.py": shop.OFF_BY_ONE})
    implemented.edit(shop.TESTS, "== 90", "== 100")
    assert reasons(implemented.json("verify", expect=10)) == ["test_changed"]
    implemented.keystone("plan", "waive", "test_c1_bulk", "--reason", "ten is not bulk")
    assert implemented.json("verify")["waivers"][0]["reason"] == "ten is not bulk"


def test_an_old_failure_blocks_until_it_is_waived_here_and_in_ci(make_repo):
    repo = make_repo(shop.FILES | {"tests/test_old.py": "def test_rotten():\n    assert 1 == 2\n"})
    repo.write({"plan.md": shop.PLAN})
    repo.keystone("init", "--workflow", "lean")
    assert "baseline is red" in repo.keystone("plan", "approve").stdout
    add_test(repo)
    repo.keystone("implement", "done")
    [reason] = repo.json("verify", expect=10)["blocking_reasons"]
    assert "test_c1_bulk" in reason["detail"]
    repo.write({"shop.py": shop.RIGHT})
    assert reasons(repo.json("verify", expect=12)) == ["baseline_red"]
    repo.keystone("plan", "waive", "test_rotten", "--reason", "broken upstream")
    repo.keystone("verify")
    repo.keystone("verify", "--no-state", "--base", "HEAD")


def test_a_waiver_does_not_excuse_a_new_failure(implemented):
    implemented.write({"shop.py": shop.BREAKS_OLD})
    implemented.keystone("plan", "waive", "test_multiplies", "--reason", "in the way")
    assert reasons(implemented.json("verify", expect=10)) == ["test_failed"]


def test_against_a_base_another_plan_or_command_is_a_finding(make_repo):
    repo = make_repo(shop.FILES | {"plan.md": shop.PLAN + "- C3: Refunds work\n"})
    repo.write({"plan.md": shop.PLAN, "shop.py": shop.RIGHT})
    repo.write({"AGENTS.md": "## Testing\n\n```sh\npython -m pytest -q\n```\n"})
    add_test(repo)
    assert findings(repo.json("verify", "--base", "HEAD")) == ["command_differs", "plan_differs"]


def test_the_bases_links_for_another_plan_prove_nothing(make_repo):
    contract = "| Criterion | Test |\n|---|---|\n| C1 | `test_multiplies` |\n"
    old_plan = "## Done criteria\n- C1: Totals multiply\n"
    repo = make_repo(shop.FILES | {"plan.md": old_plan, "test_contract.md": contract})
    repo.keystone("verify", "--base", "HEAD")
    repo.write({"plan.md": "## Done criteria\n- C1: Refunds restore the stock\n"})
    report = repo.json("verify", "--base", "HEAD", expect=11)
    assert "contract_left_over" in findings(report)


def test_a_spec_and_its_conformance_report(written):
    written.write({"spec.md": SPEC.replace("approved", "draft")})
    assert reasons(written.json("verify", "--spec", "spec.md", expect=12)) == ["spec_not_approved"]
    written.write({"spec.md": SPEC})
    assert "no conformance report" in written.json("verify", "--spec", "spec.md")["conformance"]

    written.write({"spec.conformance.md": AUDIT.format("to-fix")})
    assert reasons(written.json("verify", "--spec", "spec.md", expect=10)) == ["conformance_fix"]
    written.write({"spec.conformance.md": AUDIT.format("accepted-with-reason: next quarter")})
    report = written.json("verify", "--spec", "spec.md")
    assert "next quarter" in report["conformance"]["unreconciled"][0]["note"]
    assert findings(report) == ["citation_drifted", "citation_gone"]
    assert report["conformance"]["unsupported"] == ["S-002"]


def test_a_waived_failure_does_not_excuse_the_rest_of_a_recipe(written):
    add_test(written, "def test_rotten():\n    assert 1 == 2\n")
    written.write({"Makefile": "test:\n\tpython -m pytest tests\n\tpython -m pytest more\n"})
    written.keystone("plan", "waive", "test_rotten", "--reason", "broken upstream")
    assert reasons(written.json("verify", "--test-cmd", "make test", expect=12)) == [
        "run_incomplete"
    ]


def test_a_block_closed_without_a_seal_proves_nothing_about_the_next_plan(written):
    written.keystone("init", "--entry-mode", "build-ready")
    written.keystone("verify")
    written.keystone("review", "approve")
    written.write({"plan.md": "## Done criteria\n- C1: Refunds restore the stock\n"})
    assert reasons(written.json("verify", expect=11)) == ["plan_changed"]
    assert [each["id"] for each in written.json("plan", "link")["unlinked"]] == ["C1"]
