"""`gate --base --strength`: the evidence is the tests that the change adds or edits."""

from collections.abc import Sequence

from msgspec.structs import replace

from keystone.evidence.gates import judged
from keystone.evidence.matching import match_sources
from keystone.evidence.strength.claims import Claim, edited_tests
from keystone.evidence.strength.verdict import STRENGTHEN, Measurement, judge_strength
from keystone.gates.baseline import baseline_at, current_tests
from keystone.gates.strength.measure import measure
from keystone.model.commands import Suite
from keystone.model.gates import Gate, GateResult
from keystone.model.results import Status
from keystone.model.strength import Remark, Strength
from keystone.model.verdict import Code, Finding
from keystone.project.executor import Executor
from keystone.text.clean import listed


def with_strength(
    executor: Executor, suites: Sequence[Suite], base: str, results: Sequence[GateResult]
) -> tuple[tuple[GateResult, ...], Strength, tuple[Finding, ...]]:
    """Weak evidence fails the unit gate."""
    unit = next(result for result in results if result.gate is Gate.UNIT)
    strength, reasons, findings = judge_strength(_measure(executor, suites, base, unit))
    # There is no plan here, and so no criterion to mark.
    reasons = [replace(x, fix=STRENGTHEN) if x.code is Code.WEAK_EVIDENCE else x for x in reasons]
    if reasons:
        worse = replace(judged(Gate.UNIT, reasons, "", *unit.commands), runs=unit.runs)
        results = [worse if each is unit else each for each in results]
    return tuple(results), strength, findings


def _measure(
    executor: Executor, suites: Sequence[Suite], base: str, unit: GateResult
) -> Measurement:
    if unit.reasons:
        return Measurement(not_measured=(Remark("the change", "the unit gate has to pass first"),))
    root = executor.project.root
    files = current_tests(root)
    edited = {test.key for test in edited_tests(baseline_at(root, base, files).files, files)}
    ran = [test for run in unit.runs for test in run.tests]
    sources = {id_: x for id_, x in match_sources(ran, files).items() if x.key in edited}
    tests = tuple(test for test in ran if test.id in sources and test.status is Status.PASSED)
    if not tests:
        lack = Remark("the change", "no test that it adds or edits has run")
        return measure(executor, suites, unit.runs, files, base, (), [lack])
    names = listed(list(dict.fromkeys(test.name for test in tests)))
    claim = Claim(f"the change ({names})", tests, (), tuple({x.file for x in sources.values()}))
    return measure(executor, suites, unit.runs, files, base, [claim])
