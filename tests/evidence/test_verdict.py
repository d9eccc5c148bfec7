from hypothesis import given
from hypothesis import strategies as st

from keystone.evidence.verdict import decide, in_order
from keystone.model.verdict import Code, Reason

TABLE = [
    (
        "blocked",
        "spec_not_approved no_command runner_missing no_plan no_criteria no_contract "
        "not_implemented no_base",
    ),
    ("fail_spec", "plan_changed command_changed plan_inconsistent"),
    ("fail_bug", "test_failed command_failed test_lost test_changed focus_left conformance_fix"),
    ("blocked", "environment timeout run_incomplete no_tests_ran tree_changed baseline_red"),
    ("fail_spec", "no_coverage weak_evidence behaviour_changed"),
]
REASONS = st.lists(st.builds(Reason, st.sampled_from(Code), st.sampled_from(["a", "b"])))


def test_the_table_has_every_code_in_order():
    assert [code for _, row in TABLE for code in row.split()] == list(Code)


@given(REASONS)
def test_the_first_row_with_a_reason_decides(reasons):
    codes = {reason.code for reason in reasons}
    wanted = next((result for result, row in TABLE if codes & set(row.split())), "pass")
    assert decide(reasons) == wanted
    assert (wanted == "pass") == (not reasons)


@given(REASONS, st.randoms())
def test_every_reason_is_reported_in_one_order(reasons, random):
    shuffled = random.sample(reasons, len(reasons))
    assert set(in_order(reasons)) == set(reasons)
    assert [r.code for r in in_order(shuffled)] == [r.code for r in in_order(reasons)]
    assert decide(in_order(reasons)[:1]) == decide(shuffled)
