"""`gate` and `verify` give one answer about a failure that is waived."""

from tests.gates.test_history import BAD, MOODY, MOODY_ID
from tests.support import shop
from tests.support.gates import FULL, gate

WAIVE = ("plan", "waive", "test_moody", "--reason", "depends on the weather")


def test_a_waived_flaky_test_is_shown_and_fails_nothing(implemented):
    shop.add_test(implemented, MOODY)
    gate(implemented, *FULL, **BAD)
    assert implemented.json("verify")["flaky"] == [MOODY_ID]
    assert "proves nothing" in implemented.keystone(*WAIVE).stdout
    assert MOODY_ID in implemented.keystone("verify", **BAD).stdout
    assert MOODY_ID in gate(implemented, *FULL, **BAD)["gates"]["unit"]["detail"]
    implemented.keystone("check")
    implemented.keystone("check", "--push")


def test_it_proves_nothing_in_a_clone_that_never_saw_it_fail(written):
    shop.add_test(written, MOODY)
    written.write({"plan.md": shop.PLAN + "- C3: It is sunny\n  - test: `test_moody`\n"})
    written.keystone("plan", "waive", "test_moody", "--reason", "the weather (flaky)")
    for options in ({}, BAD):
        assert shop.results(written.json("verify", expect=11, **options))["C3"] == "NO_COVERAGE"


def test_a_waiver_does_not_excuse_a_test_that_the_work_broke(implemented):
    implemented.write({"shop.py": shop.BREAKS_OLD})
    implemented.keystone("plan", "waive", "test_multiplies", "--reason", "flaky")
    implemented.keystone("verify", expect=10)
    assert gate(implemented, *FULL)["verdict"] == "NOT VERIFIED"


def test_a_waiver_from_earlier_work_excuses_nothing_in_a_gate(written):
    shop.add_test(written, MOODY)
    written.keystone(*WAIVE)
    written.commit()
    assert gate(written, *FULL, **BAD)["verdict"] == "NOT VERIFIED"
