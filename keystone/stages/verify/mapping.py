"""Each criterion against the evidence of this run."""

from collections.abc import Collection, Mapping
from functools import cache

from msgspec.structs import replace

from keystone.evidence.citations import check_citation
from keystone.evidence.criteria import OtherEvidence, assess
from keystone.evidence.linking import Linker
from keystone.model.citations import Citation
from keystone.model.plans import Criterion
from keystone.model.receipt import CriterionResult, Met
from keystone.model.results import CommandRun
from keystone.plans.locate import plan_file
from keystone.stages.verify.inputs import Inputs, cited_text
from keystone.text.clean import counted
from keystone.text.files import read_text


def map_criteria(
    inputs: Inputs, linker: Linker, commands: Mapping[str, CommandRun], quarantined: Collection[str]
) -> tuple[CriterionResult, ...]:
    criteria = inputs.agreement.criteria
    cited = {link.citation for each in criteria for link in each.links if link.citation}
    checked = {
        each: check_citation(each, cited_text(inputs.project.root, each.path)) for each in cited
    }
    other = OtherEvidence(commands, checked, inputs.statements, bool(inputs.exception), quarantined)
    planned = {each.id for each in inputs.agreement.planned}

    @cache
    def lines_of(path: str) -> list[str]:
        return read_text(inputs.project.root / path, path).split("\n")

    def with_absence(criterion: Criterion, result: CriterionResult) -> CriterionResult:
        plan = inputs.binding.plan
        path = plan if criterion.id in planned else inputs.project.contract_of(plan)
        if (
            result.result is not Met.NO_COVERAGE
            or result.citations
            or not (path and criterion.line)
        ):
            return result
        path = plan_file(inputs.project.root, path)
        quote = "".join(lines_of(path)[criterion.line - 1 : criterion.line])
        anchor = Citation(path, (criterion.line, criterion.line), criterion.id, quote)
        absent, search = f"no test that ran is linked to {criterion.id}", _search(inputs, linker)
        return replace(result, citations=(replace(anchor, absent=absent, search=search),))

    return tuple(with_absence(each, assess(each, linker.links(each), other)) for each in criteria)


def _search(inputs: Inputs, linker: Linker) -> str:
    tests = counted(len(linker.candidates), "test")
    scope = f"in files changed since {inputs.start[:12]}" if inputs.start else "in the project"
    return (
        f"its id in the names, docstrings, markers and comments of {tests} {scope}, its `test:` "
        "and `run:` lines, and the contract's rows; `keystone plan link` repeats the search"
    )
