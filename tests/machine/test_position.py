import pytest

from keystone.machine.engine import onward
from keystone.machine.guards import Facts
from keystone.machine.load import parse_workflow
from keystone.machine.position import next_stage, refusal
from keystone.model.block import Block, Seal
from keystone.model.state import State

WORKFLOW = parse_workflow(
    """
    extends = "default"
    stages.implement.routes.implement-complete = "lint"
    stages.verify.routes.verify-pass = [{ to = "owner", when = "high_risk" }, { to = "review" }]
    stages.verify.routes.verify-fail-bug = "triage"
    stages.lint = { run = "true", routes = { pass = "verify", fail = "implement" } }
    stages.owner = { wait = true, routes = { pass = "review", fail = "implement" } }
    stages.triage = { wait = true, routes = { pass = "diagnose", fail = "writing-plan" } }
    """,
    "team.toml",
)


def facts(decision, risk="medium", **block):
    state = State(last_decision=decision, next_skill="review", risk_level=risk)
    sealed = Block("b", seal=Seal("plan.md", (), (), "b"), tests_ran=True, **block)
    return Facts(state, sealed, str, str, str)


def test_the_order_comes_from_the_routes_and_their_conditions():
    assert onward(WORKFLOW, "implement") == ["implement", "lint", "verify", "review", "done"]
    assert onward(WORKFLOW, "verify", facts(None, "high")) == ["verify", "owner", "review", "done"]


@pytest.mark.parametrize(
    ("now", "stage", "way_on"),
    [
        (facts("verify-pass", passed=("lint",)), "review", None),
        (facts("verify-pass", passed=None), "review", None),
        (facts("verify-pass", passed=()), "review", "stage run lint"),
        (facts("verify-pass", passed=()), "lint", None),
        (facts("test-contract-ready", passed=()), "verify", "implement done"),
        (facts("test-contract-ready", passed=()), "lint", "implement done"),
        (facts("verify-pass", "high", passed=("lint",)), "review", "stage approve owner"),
        (facts("sign-off-pass", "high", passed=("lint", "sign-off")), "review", "approve owner"),
        (facts("sign-off-pass", "high", passed=("lint", "sign-off")), "owner", None),
        (facts("verify-fail-bug", passed=("lint",), owed=("triage",)), "verify", "approve triage"),
        (facts("verify-fail-bug", passed=("lint",), owed=("triage",)), "writing-plan", None),
    ],
)
def test_no_added_stage_is_passed_by(now, stage, way_on):
    refused = refusal(WORKFLOW, stage, now)
    assert way_on in refused.fix if way_on else refused is None


def test_a_stage_that_was_passed_by_is_next():
    assert next_stage(WORKFLOW, facts("verify-pass", passed=())) == "lint"
