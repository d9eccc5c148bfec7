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
