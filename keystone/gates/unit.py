"""The unit gate: each suite's tests, or those of them that the change may affect."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from keystone.ecosystems.affected.protocol import Selection
from keystone.evidence.gates import cannot_run, judged, merged
from keystone.evidence.runs import WEAKER, judge_run
from keystone.gates.suites import evidence_of, run_tests
from keystone.model.commands import Kind, Suite
from keystone.model.gates import Gate, GateResult, Outcome
from keystone.model.results import Channel, SuiteRun
from keystone.project.executor import Executor


def run_unit(
    executor: Executor, suites: Sequence[Suite], selections: Mapping[str, Selection], since: str
) -> GateResult:
    """`selections` are by the suite's name; a suite without one runs whole."""
    wanted = [suite for suite in suites if not suite.commands[Kind.TEST].is_needless] or suites[:1]
    return merged(
        [
            (each.name, _in_suite(executor, each, selections.get(each.name), since))
            for each in wanted
        ]
    )


def unit_of(executor: Executor, suites: Sequence[Suite], runs: Sequence[SuiteRun]) -> GateResult:
    """The unit gate for runs that a stage has made. With none, it cannot run."""
    if not runs:
        return cannot_run(Gate.UNIT, suites[0].commands[Kind.TEST])
    return merged([("", unit_result(executor, run)) for run in runs])


def unit_result(executor: Executor, run: SuiteRun, scope: str = "") -> GateResult:
    tally = f"{run.counts.passed} passed"
    tally += f", {run.counts.skipped} skipped" if run.counts.skipped else ""
    tally = f"{run.process.command} passed" if run.channel is Channel.EXIT_CODE else tally
    notes = [scope, WEAKER.get(run.channel)]
    detail = f"{tally} ({'; '.join(filter(None, notes)) or run.process.command})"
    return replace(
        judged(Gate.UNIT, judge_run(run), detail, evidence_of(executor, run)), runs=(run,)
    )


def _in_suite(
    executor: Executor, suite: Suite, selection: Selection | None, since: str
) -> GateResult:
    found = suite.commands[Kind.TEST]
    none = f"no test is affected by the change since {since}"
    if selection and not selection.command and (found.command or suite.name):
        return GateResult(Gate.UNIT, Outcome.NOT_APPLICABLE, none)
    if not found.command:
        return cannot_run(Gate.UNIT, found)
    if selection and selection.command:
        run = run_tests(executor, selection.command, suite, env=selection.env)
        if selection.may_be_empty and _was_empty(run):
            return GateResult(Gate.UNIT, Outcome.NOT_APPLICABLE, none)
        blames_code = run.counts.failed or any(error.file for error in run.errors)
        if not judge_run(run) or blames_code or run.process.timed_out:
            return unit_result(executor, run, f"those affected by the change since {since}")
        # The narrowing itself may be at fault, by a missed threshold or an option that is refused.
    return unit_result(executor, run_tests(executor, found.command, suite))


def _was_empty(run: SuiteRun) -> bool:
    is_whole = run.channel is Channel.RUNNER and not run.incomplete and not run.errors
    return is_whole and run.process.exit_status == 0 and not run.counts.total
