"""What many steps add up to, without the cost of taking them."""

from keystone.agents.loop.outcome import Outcome, with_row
from keystone.evidence.loop_rules import status_of_code
from keystone.model.loop import Run, StepStatus
from keystone.model.outcomes import Briefing
from keystone.model.verdict import Code
from keystone.reports.loop_brief import agent_brief
from tests.support.scored import receipt_with

FAILING = receipt_with(Code.TEST_FAILED, linked="FF")
START = with_row(
    Run("id", "block", "agent", "branch", None, "head"),
    "start",
    Outcome(StepStatus.BASELINE, "", "head", "head", FAILING),
    "now",
)


def runs_after(*receipts):
    run = START
    for receipt in receipts:
        outcome = Outcome(status_of_code(run, receipt), "", "head", "head", receipt)
        run = with_row(run, "implement", outcome, "now")
        yield run


def test_the_brief_changes_after_three_and_five_attempts_without_progress():
    runs = runs_after(*[FAILING] * 5, receipt_with(Code.TEST_FAILED, linked="PF"))
    briefs = [agent_brief(Briefing("implement", "Work.", ()), run) for run in runs]
    assert ["Change strategy" in brief for brief in briefs] == [0, 0, 1, 1, 0, 0]
    assert ["Start over" in brief for brief in briefs] == [0, 0, 0, 0, 1, 0]


def test_a_crash_gets_three_attempts_to_fix_it_and_is_then_undone():
    runs = runs_after(*[receipt_with(Code.RUN_INCOMPLETE)] * 5)
    statuses = [run.rows[-1].status for run in runs]
    assert statuses == ["crash", "crash", "crash", "undone", "crash"]


def test_the_brief_offers_commands_only_to_an_agent_that_may_run_them():
    facts = Briefing("test-first", "Link it with `keystone plan\nlink`.", ())
    assert "`keystone plan link`" in agent_brief(facts, START)
    assert "`keystone" not in agent_brief(facts, START, runs_commands=False)
