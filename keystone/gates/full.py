"""`verify --full`: all five gates around the caller's test run, so that the tests run once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from keystone.evidence.gates import merged
from keystone.evidence.memos import memo_line
from keystone.gates.change import find_change
from keystone.gates.record import report_of, save_memo
from keystone.gates.sequence import Gates
from keystone.gates.unit import run_unit, unit_result
from keystone.model.commands import Suite
from keystone.model.gates import Change, Gate, GateResult, Tier
from keystone.model.receipt import CommandEvidence
from keystone.model.results import SuiteRun
from keystone.model.verdict import Reason
from keystone.project.executor import Executor
from keystone.project.project import Project
from keystone.store.memos import load_memos


@dataclass(frozen=True)
class FullRun:
    gates: tuple[GateResult, ...]
    base: str | None
    runs: tuple[SuiteRun, ...]  # what the caller's function returned
    reasons: tuple[Reason, ...]  # of the other four gates; the caller judges its own runs
    commands: tuple[CommandEvidence, ...]  # likewise


def run_beside_tests(
    executor: Executor,
    suites: Sequence[Suite],
    tests: Callable[[], Sequence[SuiteRun]],
    change: Change | None = None,
) -> FullRun:
    """Calls `tests` exactly once, as the unit gate. `change` defaults to the branch's."""
    project = executor.project
    runs: list[SuiteRun] = []

    def unit() -> GateResult:
        runs.extend(tests())
        if not runs:  # only a controlled exception does without tests, and a full gate never does
            return run_unit(executor, suites, {}, "")
        return merged([("", unit_result(executor, run)) for run in runs])

    change = change or find_change(project, load_memos(project.root))
    gates = Gates(executor, suites, change, unit).run()
    others = [result for result in gates if result.gate is not Gate.UNIT]
    return FullRun(
        gates,
        change.commit,
        tuple(runs),
        tuple(reason for result in others for reason in result.reasons),
        tuple(command for result in others for command in result.commands),
    )


def record_full_run(
    project: Project, suites: Sequence[Suite], full: FullRun, tree: str, others: Sequence[Reason]
) -> str | None:
    """Stores the memo, and gives its line if the run was green. It takes the lock.

    `tree` and `others` are what `Executor.finish` gave. Add to `others` any reason, such as a lost
    test, that should keep this tree from being pushed.
    """
    report = replace(report_of(full.gates, Tier.FULL, tree, others), base=full.base)
    save_memo(project, suites, report)
    return memo_line(report)
