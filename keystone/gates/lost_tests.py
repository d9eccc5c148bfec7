"""`gate --base`: the tests in the base's sources against those that ran now."""

from collections.abc import Sequence

from msgspec.structs import replace

from keystone.evidence.gates import judged
from keystone.gates.base_commands import command_findings
from keystone.gates.baseline import Comparer, baseline_at, current_tests
from keystone.gates.waivers import added_waivers
from keystone.model.baseline import Comparison, Terms
from keystone.model.commands import Suite
from keystone.model.gates import Gate, GateResult
from keystone.project.executor import Executor
from keystone.store.changed_tests import save_changed_tests


def with_lost_tests(
    executor: Executor,
    suites: Sequence[Suite],
    commit: str,
    results: Sequence[GateResult],
    strict: bool,
) -> tuple[tuple[GateResult, ...], Comparison]:
    """A lost or emptied test fails the unit gate."""
    project = executor.project
    unit = next(result for result in results if result.gate is Gate.UNIT)
    files = current_tests(project.root)
    baseline = baseline_at(project.root, commit, files)
    terms = Terms(waivers=added_waivers(project, commit), strict=strict)
    comparison = Comparer(executor, suites, files, unit.runs).against(baseline, terms)
    save_changed_tests(project.root, comparison.reasons, comparison.findings)
    if comparison.reasons:
        worse = judged(Gate.UNIT, [*unit.reasons, *comparison.reasons], "", *unit.commands)
        results = [replace(worse, runs=unit.runs) if each is unit else each for each in results]
    findings = (
        *comparison.findings,
        *command_findings(project.root, commit, suites),
    )
    return tuple(results), replace(comparison, findings=findings)
