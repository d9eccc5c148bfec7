"""Each criterion against the evidence of this run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from keystone.evidence.agreement import must_fail_first
from keystone.evidence.citations import check_citation
from keystone.evidence.criteria import OtherEvidence, assess
from keystone.evidence.linking import Linker
from keystone.model.citations import Citation
from keystone.model.plans import Criterion
from keystone.model.receipt import CriterionResult, Met, Proof
from keystone.model.results import CommandRun
from keystone.model.verdict import Finding
from keystone.model.workflow import Builtin
from keystone.stages.verify.case import Case
from keystone.stages.verify.comparisons import cited_text
from keystone.text.clean import counted, listed
from keystone.text.files import read_text

_SEEN_RED = (Proof.PROVEN, Proof.CANNOT_LOAD)


def map_criteria(
    case: Case, linker: Linker, commands: Mapping[str, CommandRun]
) -> tuple[CriterionResult, ...]:
    criteria = case.agreement.criteria
    cited = {link.citation for each in criteria for link in each.links if link.citation}
    checked = {each: check_citation(each, cited_text(case, each.path)) for each in cited}
    other = OtherEvidence(commands, checked, case.statements, exception=bool(case.exception))
    planned = {each.id for each in case.agreement.planned}

    @cache
    def lines_of(path: str) -> list[str]:
        return read_text(case.project.root / path, path).split("\n")

    def with_absence(criterion: Criterion, result: CriterionResult) -> CriterionResult:
        path = case.binding.plan if criterion.id in planned else case.project.contract
        if result.result is not Met.NO_COVERAGE or result.citations or path is None:
            return result
        quote = "".join(lines_of(path)[criterion.line - 1 : criterion.line])
        anchor = Citation(path, (criterion.line, criterion.line), criterion.id, quote)
        absent, search = f"no test that ran is linked to {criterion.id}", _search(case, linker)
        return replace(result, citations=(replace(anchor, absent=absent, search=search),))

    return tuple(with_absence(each, assess(each, linker.links(each), other)) for each in criteria)


def never_red(case: Case, results: Sequence[CriterionResult]) -> Iterator[Finding]:
    """Where the workflow asks for red before green, and it was not seen."""
    work, block = case.work, case.block
    if not (work and block.seal and Builtin.TEST_FIRST in work.workflow.stages) or case.exception:
        return
    wanted = {each.id for each in case.agreement.criteria if must_fail_first(each)}
    wanted.difference_update(block.seen_red)
    green = [
        r for r in results if r.id in wanted and r.result is Met.PASS and r.proof not in _SEEN_RED
    ]
    if green:
        defect = (
            f"never seen red: the evidence for {listed([r.id for r in green], 8)} has only passed"
        )
        first = next(iter(green[0].citations), None)
        yield Finding("never_seen_red", defect, first.where if first else "", first)


def _search(case: Case, linker: Linker) -> str:
    tests = counted(len(linker.candidates), "test")
    scope = f"in files changed since {case.start[:12]}" if case.start else "in the project"
    return (
        f"its id in the names, docstrings, markers and comments of {tests} {scope}, its `test:` "
        "and `run:` lines, and the contract's rows; `keystone plan link` repeats the search"
    )
