"""One turn of the agent: the brief, the commit, the checks, and the keeping or undoing."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.agents.loop import checks
from keystone.agents.loop.agent import ACTOR, Diagnosis, call_agent, read_diagnosis
from keystone.agents.loop.early_code import code_set_aside, without_early_code
from keystone.agents.loop.outcome import Outcome
from keystone.agents.loop.presets import preset_of
from keystone.agents.loop.step import ActiveStep
from keystone.agents.loop.usage_limit import read_usage_limit
from keystone.errors import KeystoneError, RefusedError
from keystone.evidence import loop_rules
from keystone.evidence.runs import CANNOT_EXECUTE
from keystone.evidence.score import shortcuts
from keystone.model.loop import Ending, LastKept, StepStatus, Stop
from keystone.model.receipt import Receipt
from keystone.model.results import CommandRun
from keystone.model.verdict import Result
from keystone.model.workflow import Builtin, Decision
from keystone.project.executor import Progress
from keystone.project.project import open_project
from keystone.reports.loop_brief import agent_brief
from keystone.reports.loop_text import verdict_line
from keystone.stages.briefing import briefing
from keystone.stages.diagnose import Fault, diagnose
from keystone.stages.implement import finish_implementing
from keystone.stages.test_first import pin_failing_tests
from keystone.store.loop import log_path
from keystone.store.state_view import load_state
from keystone.text.clean import listed

_FAULTS: dict[str | None, Fault] = {
    Decision.ROOT_CAUSE: Fault.BUG,
    Decision.SPEC_AT_FAULT: Fault.SPEC,
}


class Turn(Struct, frozen=True):
    step: ActiveStep
    agent: str
    progress: Progress | None

    @property
    def root(self) -> Path:
        return self.step.root

    @property
    def standing(self) -> LastKept:
        assert self.step.run.standing, "the tree is scored before any turn"
        return self.step.run.standing

    def take(self) -> Outcome:
        step, run, stage = self.step, self.step.run, self.step.before.stage
        facts = briefing(open_project(self.root), stage)
        brief = agent_brief(facts, run, preset_of(self.agent).runs_commands)
        called = call_agent(
            self.root, self.agent, stage, brief, step.private, run.step_seconds, self.progress
        )
        declared = self._declared_diagnosis()
        violations = step.restore()
        output = step.keep_output()
        if called.timed_out:
            said = "; ".join((f"the agent was ended after {run.step_seconds:g} s", *violations))
            return replace(undone(step, StepStatus.TIMEOUT, said, run.head), agent_failed=True)
        if violations:
            return undone(step, StepStatus.UNDONE, "; ".join(violations), run.head)
        commit = step.commit()
        now = datetime.now().astimezone()
        if limit := read_usage_limit(called.exit_status, output, now, run.usage_limits):
            said = f"waiting until {limit.until.astimezone():%a %H:%M:%S}: {limit.said}"
            until = limit.until.timestamp()
            return Outcome(StepStatus.USAGE_LIMIT, said, commit, commit, wait_until=until)
        if stage == Builtin.DIAGNOSE:
            return self._diagnosed(commit, read_diagnosis(output, brief) or declared)
        if called.exit_status and commit == run.head:
            return self._failed(called)
        return self._tested(commit) if stage == Builtin.TEST_FIRST else self._implemented()

    def _tested(self, commit: str) -> Outcome:
        receipt = checks.measure(self.root, self.progress)
        status = loop_rules.status_of_tests(self.step.run, receipt)
        if status is not StepStatus.KEPT:
            return self._taken_back(status, receipt)
        overlay = without_early_code(self.step, commit)
        aside = [f"tried without the changes to {listed(sorted(overlay))}"] if overlay else []
        try:
            with code_set_aside(self.step, overlay):
                pinned = pin_failing_tests(
                    open_project(self.root), None, checks.ACTOR, self.progress
                )
        except RefusedError as refusal:
            said = "; ".join((*aside, f"not accepted yet. {refusal.cause} {refusal.fix}"))
            if overlay and self._is_worse(receipt):
                return replace(self._taken_back(StepStatus.UNDONE, receipt), description=said)
            return Outcome(status, said, commit, commit, receipt)
        commit = self.step.commit()  # with the pins
        if shortcuts(receipt):  # a person changed a pinned test, and it has been pinned again
            receipt = checks.measure(self.root, self.progress)
        said = "; ".join((*pinned.notes, *aside))
        return Outcome(status, said, commit, commit, receipt, new_baseline=True)

    def _implemented(self) -> Outcome:
        finish_implementing(open_project(self.root), ACTOR)
        checked = checks.run_checks(self.step, self.progress)
        receipt = checked.receipt
        status = loop_rules.status_of_code(self.step.run, receipt) if receipt else StepStatus.KEPT
        if receipt is None or status is StepStatus.KEPT:
            return kept(self.step, checked)
        # A plain failure is still diagnosed, so that the next attempt learns from it.
        if (
            status is not StepStatus.UNDONE
            or receipt.result is not Result.FAIL_BUG
            or checked.ending
        ):
            self.step.restore_records()
        if status not in loop_rules.TO_FIX:
            return self._taken_back(status, receipt)
        commit = self.step.commit()
        return Outcome(status, verdict_line(receipt), commit, commit, receipt)

    def _diagnosed(self, commit: str, said: Diagnosis | None) -> Outcome:
        project = open_project(self.root)
        known = project.state and project.state.exit_reason
        said = said or Diagnosis(Fault.BUG, f"no cause was given for: {known}")
        cause = self.step.masked(said.cause)
        diagnose(project, said.fault, cause, ACTOR)
        outcome = Outcome(StepStatus.DIAGNOSED, f"{said.fault}: {cause}", commit, commit)
        if commit == self.standing.commit:
            return outcome
        receipt = checks.measure(self.root, self.progress)  # it edited, and no edit goes unscored
        if self._is_worse(receipt):
            return self._taken_back(StepStatus.UNDONE, receipt)
        return replace(outcome, status=StepStatus.KEPT, receipt=receipt)

    def _declared_diagnosis(self) -> Diagnosis | None:
        """An agent that has learned the commands gives its answer with `keystone diagnose`."""
        with suppress(KeystoneError):
            state = load_state(self.root)
            if state.last_decision in _FAULTS and state.exit_reason:
                return Diagnosis(_FAULTS[state.last_decision], state.exit_reason)
        return None

    def _failed(self, called: CommandRun) -> Outcome:
        run = self.step.run
        said = f"the agent exited {called.exit_status} and changed nothing"
        said = ": ".join(filter(None, (said, called.first_error or called.last_line)))
        fix = f"Check the command given with `--agent`. Log: {log_path(run, len(run.rows))}"
        ending = Ending(Stop.BLOCKED, said, fix) if called.exit_status in CANNOT_EXECUTE else None
        return Outcome(
            StepStatus.AGENT_FAILED, said, run.head, run.head, agent_failed=True, ending=ending
        )

    def _is_worse(self, receipt: Receipt) -> bool:
        return loop_rules.status_of_code(self.step.run, receipt) is not StepStatus.KEPT

    def _taken_back(self, status: StepStatus, receipt: Receipt) -> Outcome:
        outcome = undone(self.step, status, verdict_line(receipt), self.standing.commit)
        return replace(outcome, receipt=receipt)


def kept(step: ActiveStep, checked: checks.Checked) -> Outcome:
    commit, receipt = step.commit(), checked.receipt
    said = "; ".join((*([verdict_line(receipt)] if receipt else []), *checked.failures))
    return Outcome(StepStatus.KEPT, said or "done", commit, commit, receipt, ending=checked.ending)


def undone(step: ActiveStep, status: StepStatus, why: str, target: str) -> Outcome:
    commit = step.commit()
    return Outcome(status, why, commit, target, ref=step.undo(target))
