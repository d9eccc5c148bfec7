"""Runs through the stages that a workflow file adds."""

from tests.support.agent import SOLVE, Agent, write

WORKFLOW = """
version = 1
extends = "default"

[stages.implement.routes]
implement-complete = "extra"

[stages.extra]
brief = "One more check."
{run}

[stages.extra.routes]
pass = "verify"
fail = "implement"
"""


def with_stage(repo, run):
    repo.write({"flow.toml": WORKFLOW.format(run=run)})
    repo.keystone("init", "--workflow", "flow.toml")


def test_a_stage_that_fails_goes_back_to_the_agent(pinned):
    with_stage(pinned, 'run = "cat CHANGES"')
    agent = Agent(pinned, implement=[SOLVE, write("CHANGES", "A discount\n")])
    assert agent.run()["steps"] == 2
    assert "extra failed" in agent.brief("implement", 2)


def test_a_stage_that_waits_stops_the_run_until_a_person_approves(pinned):
    with_stage(pinned, "wait = true")
    agent = Agent(
        pinned, implement=[SOLVE + "keystone implement done; keystone stage approve extra"]
    )
    assert "keystone stage approve extra" in agent.run(expect=12)["fix"]
    pinned.keystone("stage", "approve", "extra")
    assert "PASS" in pinned.keystone("run", "--resume").stdout
