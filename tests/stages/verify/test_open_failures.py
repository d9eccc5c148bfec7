"""A failure is not erased by asking again in another way."""

import pytest

from tests.support import shop
from tests.support.shop import findings, reasons

SPEC = """---
status: approved
---
### Scenario S-001: ten cost less

### Scenario S-002: refunds are negative
"""


@pytest.fixture
def failed(written):
    """With no seal, a verify has seen `test_multiplies` fail."""
    written.write({"shop.py": shop.BREAKS_OLD})
    written.keystone("init", "--entry-mode", "build-ready")
    written.keystone("verify", expect=10)
    return written


def audit(*statuses):
    rows = (f"| S-00{at} | {status} | seen |\n" for at, status in enumerate(statuses, 1))
    table = "| Item | Status | Evidence |\n|---|---|---|\n" + "".join(rows)
    return {"spec.md": SPEC, "spec.conformance.md": table}


def test_a_failing_test_that_is_left_out_is_lost_until_it_is_waived(failed):
    narrower = ("--test-cmd", "python -m pytest -k 'not multiplies'")
    assert reasons(failed.json("verify", *narrower, expect=10)) == ["test_lost"]
    failed.edit(shop.TESTS, "def test_multiplies", "@pytest.mark.skip\ndef test_multiplies")
    assert reasons(failed.json("verify", expect=10)) == ["test_lost"]
    failed.keystone("plan", "waive", "test_multiplies", "--reason", "prices changed")
    failed.keystone("verify")


def test_one_that_is_deleted_is_a_finding_until_the_review(failed):
    failed.edit(shop.TESTS, shop.OLD_TEST, "")
    assert findings(failed.json("verify")) == ["failing_test_gone"]
    assert "risk: 1 finding" in failed.keystone("review", "approve").stdout
    assert findings(failed.json("verify")) == []


def test_so_is_one_that_is_emptied(failed):
    failed.edit(shop.TESTS, "assert total(50, 2) == 100", "total(50, 2)")
    for _ in range(2):
        [finding] = failed.json("verify")["findings"]
        assert finding["defect"].endswith("is now without assertions")


def test_approving_a_plan_does_not_erase_a_failure(failed):
    failed.edit(shop.TESTS, "def test_multiplies", "@pytest.mark.skip\ndef test_multiplies")
    failed.keystone("plan", "approve")
    failed.keystone("plan", "link", "C1", "test_c1_bulk")
    assert reasons(failed.json("verify", expect=10)) == ["test_lost"]


def test_leaving_off_the_option_that_failed_is_a_finding_until_it_is_asked_again(written):
    written.keystone("init", "--entry-mode", "build-ready")
    written.edit(shop.TESTS, shop.OLD_TEST, "")
    written.keystone("verify", "--base", "HEAD", expect=10)
    [finding] = written.json("verify")["findings"]
    assert "`--base HEAD` failed" in finding["defect"] and "test_multiplies" in finding["defect"]
    shop.add_test(written, shop.OLD_TEST)
    assert findings(written.json("verify", "--base", "HEAD")) == []


def test_so_is_leaving_out_a_command_that_failed_without_naming_a_test(written):
    written.keystone("init", "--entry-mode", "build-ready")
    written.keystone("verify", "--test-cmd", "python -m pytest --a-slip", expect=10)
    written.write({"tests/test_new.py": "import missing\n"})
    written.write({"plan.md": shop.PLAN + "- C3: It greets\n  - run: `false`\n"})
    written.keystone("verify", expect=10)
    written.edit("plan.md", "`false`", "`true`")
    report = written.json("verify", "--test-cmd", f"python -m pytest {shop.TESTS}")
    assert findings(report) == ["check_dropped"] * 2


def test_a_test_that_a_gate_saw_fail_on_this_tree_is_missed_by_a_narrower_run(written):
    written.write({"shop.py": shop.BREAKS_OLD})
    written.keystone("gate", "--tier", "full", expect=10)
    narrower = ("--test-cmd", "python -m pytest -k 'not multiplies'")
    assert findings(written.json("verify", *narrower)) == ["failure_left_out"]
    assert findings(written.json("gate", "--tier", "full", *narrower)) == ["failure_left_out"]


def test_one_that_passes_under_a_new_name_is_closed(failed):
    failed.write({"shop.py": shop.RIGHT})
    failed.edit(shop.TESTS, "test_multiplies", "test_times")
    assert findings(failed.json("verify")) == []


def test_an_unmet_criterion_is_named_when_another_plan_is_verified(written):
    written.write({"plan.md": shop.PLAN + "- C3: Refunds are negative\n", "easy.md": shop.PLAN})
    written.keystone("init", "--entry-mode", "build-ready")
    written.keystone("verify", expect=11)
    [finding] = written.json("verify", "--plan", "easy.md")["findings"]
    assert "Refunds are negative" in finding["defect"]


def test_an_audit_must_cover_every_scenario_and_is_read_until_it_does(written):
    written.write(audit("Conformed"))
    written.keystone("init", "--entry-mode", "build-ready")
    assert "S-002" in written.keystone("verify", "--spec", "spec.md", expect=10).stdout
    assert reasons(written.json("verify", expect=10)) == ["conformance_fix"]
    (written.path / "spec.conformance.md").unlink()
    assert findings(written.json("verify")) == ["audit_dropped"]
    written.write(audit("Conformed", "Conformed"))
    assert findings(written.json("verify")) == []
