"""`gate --base`: the tests in the base's sources against those that ran now."""

from collections.abc import Sequence

from msgspec.structs import replace

from keystone.evidence.gates import judged
from keystone.gates.base_commands import command_findings
from keystone.gates.baseline import Comparer, baseline_at, current_tests
from keystone.model.baseline import Comparison, Terms
from keystone.model.commands import Suite
from keystone.model.gates import Gate, GateResult
from keystone.model.plans import Waiver
from keystone.plans.contract import parse_contract, read_contract
from keystone.project.executor import Executor
from keystone.project.project import Project
from keystone.store.changed_tests import save_changed_tests
from keystone.text.files import decode
from keystone.vcs.history import read_blobs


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
    terms = Terms(waivers=tuple(_new_waivers(project, commit)), strict=strict)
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


def _new_waivers(project: Project, commit: str) -> list[Waiver]:
    """One that the base holds already excused some earlier change, not this one."""
    path = project.contract
    if not path:
        return []
    then = read_blobs(project.root, commit, [path]).get(path, b"")
    spent = parse_contract(decode(then, path), path).waivers
    return [each for each in read_contract(project.root, path).waivers if each not in spent]
