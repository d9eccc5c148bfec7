"""Running all that a case calls for, against one tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from keystone.ecosystems.sources.read import is_test_file
from keystone.evidence.coverage import summarise
from keystone.evidence.linking import Linker
from keystone.model.receipt import CommandEvidence, CoverageSummary
from keystone.model.results import CommandRun, SuiteRun, TestResult
from keystone.model.verdict import Reason
from keystone.project.executor import Executor
from keystone.stages import checks
from keystone.stages.verify.case import Case
from keystone.vcs.changes import changed_lines

if TYPE_CHECKING:
    from keystone.gates.full import FullRun


@dataclass(frozen=True)
class Trial:
    runs: tuple[SuiteRun, ...]
    tests: tuple[TestResult, ...]
    linker: Linker
    commands: Mapping[str, CommandRun]  # by `run:` line
    gates: "FullRun | None"
    coverage: CoverageSummary
    evidence: tuple[CommandEvidence, ...]
    tree: str
    moved: tuple[Reason, ...]


def run_trial(case: Case, executor: Executor) -> Trial:
    files = case.files  # as they are when the tests start
    runs, gates = _run_suites(case, executor)
    commands = checks.run_linked_commands(executor, case.agreement.criteria)
    coverage_runs = [
        executor.run_tests(command, suite, coverage=True)
        for suite in case.suites
        if (command := checks.coverage_command(suite))
    ]
    tree, moved = executor.finish()
    evidence = (
        *(
            map(executor.evidence, runs)
            if runs
            else map(skipped, checks.lack_of_command(case.suites))
        ),
        *(gates.commands if gates else ()),
        *map(executor.evidence, commands.values()),
        # A declared coverage command's outcome is shown, and decides nothing.
        *(executor.evidence(run.process) for run in coverage_runs),
    )
    coverage = _coverage(case, [*runs, *coverage_runs], case.start or executor.watch.commit)
    tests = tuple(test for run in runs for test in run.tests)
    linker = Linker(case.agreement.criteria, files, case.past, tests)
    return Trial(runs, tests, linker, commands, gates, coverage, evidence, tree, moved)


def skipped(reason: Reason) -> CommandEvidence:
    return CommandEvidence("", None, f"skipped: {reason.detail}")


def _run_suites(case: Case, executor: Executor) -> tuple[tuple[SuiteRun, ...], "FullRun | None"]:
    run_tests = partial(checks.run_suites, executor, case.suites, coverage=case.request.coverage)
    if not case.request.full:
        return run_tests(), None
    from keystone.gates.change import change_since
    from keystone.gates.full import run_beside_tests  # loads every gate

    change = change_since(case.project, case.base, case.request.base or "") if case.base else None
    gates = run_beside_tests(executor, case.suites, run_tests, change)
    return gates.runs, gates


def _coverage(case: Case, runs: Sequence[SuiteRun], start: str | None) -> CoverageSummary:
    if not case.request.coverage:
        return CoverageSummary(unavailable="turned off with --no-coverage")
    if not runs:
        return CoverageSummary(unavailable="no tests ran")
    measured = [run.coverage for run in runs]
    changed = changed_lines(case.project.root, start) if any(x.files for x in measured) else {}
    return summarise(measured, changed, is_test_file)
