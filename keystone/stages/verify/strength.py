"""`verify --strength`: which criteria are asked whether their evidence notices broken code."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from keystone.evidence.linking import Linker, TestLink
from keystone.evidence.strength.claims import Claim, edited_tests
from keystone.evidence.strength.verdict import Measurement
from keystone.gates.baseline import baseline_at
from keystone.gates.strength.measure import measure
from keystone.model.plans import Criterion, LinkKind
from keystone.model.receipt import CriterionResult, Met
from keystone.model.results import Status, SuiteRun
from keystone.model.sources import TestFile
from keystone.model.strength import Remark
from keystone.project.executor import Executor
from keystone.stages.verify.inputs import Inputs


def measure_criteria(
    inputs: Inputs,
    executor: Executor,
    files: Sequence[TestFile],
    runs: Sequence[SuiteRun],
    linker: Linker,
    results: Sequence[CriterionResult],
) -> Measurement:
    base = inputs.start or executor.watch.commit
    if not base:
        return _not_measured("there is no commit to compare with")
    if any(each.result is Met.FAIL for each in results):
        return _not_measured("the linked evidence has to pass first")
    exempt = tuple(_exempt(inputs, files, linker))
    met = {each.id for each in results if each.result is Met.PASS and each.executed}
    met -= {each.subject for each in exempt}
    claims = [_claim(x, linker.links(x)) for x in inputs.agreement.criteria if x.id in met]
    measured = measure(executor, inputs.suites, runs, files, base, claims)
    if measured.exempt and not inputs.start:  # the work may be in earlier commits
        return _not_measured("no code differs from HEAD; say where the work began, with `--base`")
    return replace(measured, exempt=(*measured.exempt, *exempt))


def _exempt(inputs: Inputs, files: Sequence[TestFile], linker: Linker) -> Iterator[Remark]:
    planned = {(x.id, x.text) for x in inputs.at_base.criteria} if inputs.at_base else set()
    edited: set[str] = set()
    if planned and inputs.base:
        then = baseline_at(inputs.project.root, inputs.base, files).files
        edited = {test.key for test in edited_tests(then, files)}
    for criterion in inputs.agreement.criteria:
        tags = {"keep": criterion.keep, "manual": criterion.manual, "minor": criterion.minor}
        linked = {source.key for link in linker.links(criterion) for source in link.sources}
        if tag := next((name for name, is_set in tags.items() if is_set), None):
            yield Remark(criterion.id, f"it is marked ({tag})")
        elif (criterion.id, criterion.text) in planned and linked.isdisjoint(edited):
            yield Remark(criterion.id, "the base has it already, with the same evidence")


def _claim(criterion: Criterion, links: Sequence[TestLink]) -> Claim:
    return Claim(
        criterion.id,
        tuple(test for link in links for test in link.results if test.status is Status.PASSED),
        tuple(link.target for link in criterion.links if link.kind is LinkKind.RUN),
        tuple({source.file for link in links for source in link.sources}),
    )


def _not_measured(why: str) -> Measurement:
    return Measurement(not_measured=(Remark("the change", why),))
