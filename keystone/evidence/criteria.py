"""Whether each criterion is met, and by what."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from keystone.evidence.linking import TestLink
from keystone.evidence.runs import FIXES, judge_command
from keystone.model.citations import CheckedCitation, Citation, Standing
from keystone.model.plans import Criterion, LinkKind
from keystone.model.receipt import CriterionResult, Met
from keystone.model.results import CommandRun, Status
from keystone.model.sources import SourceTest
from keystone.model.verdict import Code, Reason
from keystone.text.clean import listed, one_line


class OtherEvidence(Struct, frozen=True):
    """The evidence that is not a test."""

    commands: Mapping[str, CommandRun] = {}  # by `run:` line
    citations: Mapping[Citation, CheckedCitation] = {}
    statements: Mapping[str, str] = {}  # `--evidence`, by criterion
    exception: bool = False
    quarantined: Collection[str] = ()  # tests that count neither way


def assess(
    criterion: Criterion, links: Sequence[TestLink], other: OtherEvidence
) -> CriterionResult:
    shown, links = links, _without(links, other.quarantined)
    commands = [link.target for link in criterion.links if link.kind is LinkKind.RUN]
    outcomes = [*map(_of_test, links), *(_of_command(x, other.commands.get(x)) for x in commands)]
    sources = {source.key: source for link in links for source in link.sources}
    result = CriterionResult(
        criterion.id,
        criterion.text,
        Met.NO_COVERAGE,
        f"{shown[0].name} is waived as flaky" if shown else "no evidence was found",
        expected=_expected(links, commands),
        executed=any(link.results for link in links) or any(map(other.commands.get, commands)),
        tests=tuple(dict.fromkeys(test.id for link in links for test in link.results)),
        citations=tuple(map(cite, sources.values())),
    )
    if outcomes:
        met = next(met for met in (Met.FAIL, Met.NO_COVERAGE, Met.PASS) if met in dict(outcomes))
        said = listed([text for outcome, text in outcomes if outcome is met])
        result = replace(result, result=met, evidence=said)
    return (
        _with_unexecuted(result, criterion, other) if result.result is Met.NO_COVERAGE else result
    )


def rests_on_commands(criteria: Sequence[Criterion]) -> bool:
    """Whether `run:` lines are all that a plan asks to have executed, so it needs no tests."""
    kinds = [{link.kind for link in each.links} for each in criteria]
    return (
        any(LinkKind.RUN in own for own in kinds)
        and not any(LinkKind.TEST in own for own in kinds)
        and all(
            LinkKind.RUN in k or c.manual or c.minor for c, k in zip(criteria, kinds, strict=True)
        )
    )


def judge_linked(run: CommandRun) -> list[Reason]:
    """A `run:` line may call a module or a script that the work itself should have made."""
    is_own = (
        "No module named" in run.first_error + run.last_line or "/" in run.command.partition(" ")[0]
    )
    return [
        Reason(Code.COMMAND_FAILED, reason.detail, FIXES[Code.COMMAND_FAILED])
        if is_own and reason.code is Code.RUNNER_MISSING
        else reason
        for reason in judge_command(run)
    ]


def cite(test: SourceTest) -> Citation:
    first = test.lines[0]
    return Citation(test.file, (first, first), ".".join((*test.groups, test.name)), test.heading)


def unproven(results: Iterable[CriterionResult]) -> list[Reason]:
    gaps = [result for result in results if result.result is Met.NO_COVERAGE]
    if not gaps:
        return []
    detail = listed([f"{gap.id} ({one_line(gap.evidence, 120)})" for gap in gaps])
    fix = "Write a test for each and link it (`keystone plan link`), or amend the plan."
    return [Reason(Code.NO_COVERAGE, f"not proven: {detail}", fix, tuple(gap.id for gap in gaps))]


def _without(links: Sequence[TestLink], tests: Collection[str]) -> list[TestLink]:
    left = (tuple(x for x in link.results if x.id not in tests) for link in links)
    return [
        replace(link, results=results)
        for link, results in zip(links, left, strict=True)
        if results or not link.results
    ]


def _of_test(link: TestLink) -> tuple[Met, str]:
    if failed := [test for test in link.results if test.status is Status.FAILED]:
        return Met.FAIL, f"{failed[0].id} failed: {failed[0].message}".removesuffix(": ")
    if link.has(Status.PASSED):
        return Met.PASS, f"{link.results[0].id if len(link.results) == 1 else link.name} passed"
    if link.results:
        return Met.NO_COVERAGE, f"{link.name} was skipped"
    return (
        Met.NO_COVERAGE,
        f"{link.name} did not run" if link.sources else f"no test {link.name} ran",
    )


def _of_command(command: str, run: CommandRun | None) -> tuple[Met, str]:
    if run is None:
        return Met.NO_COVERAGE, f"`{command}` was not run, since it rewrites files"
    if run.unproven:
        return Met.NO_COVERAGE, f"`{run.command}` exited 0, but {run.unproven}"
    if not (reasons := judge_command(run)):
        return Met.PASS, f"`{run.command}` exited 0"
    return Met.NO_COVERAGE if run.timed_out else Met.FAIL, reasons[0].detail


def _expected(links: Sequence[TestLink], commands: Sequence[str]) -> str:
    wanted = [*(f"{link.name} passes" for link in links), *(f"`{x}` exits 0" for x in commands)]
    return listed(wanted) or "linked evidence"


def _with_unexecuted(
    result: CriterionResult, criterion: Criterion, other: OtherEvidence
) -> CriterionResult:
    """A statement or a citation proves nothing by itself, so it counts only where agreed."""
    checked = [other.citations[link.citation] for link in criterion.links if link.citation]
    # Without a quote, a citation would hold whatever the file said.
    held = [x.citation for x in checked if x.standing is not Standing.GONE and x.citation.quote]
    statement = other.statements.get(criterion.id)
    if not (statement or checked):
        hint = f"; give it with `--evidence {criterion.id}=TEXT`" if criterion.manual else ""
        return replace(result, evidence=result.evidence + hint)
    if not (criterion.manual or criterion.minor or other.exception):
        why = "evidence that is not executed counts only for (manual) and (minor) criteria"
        return replace(result, evidence=f"{result.evidence}; {why}")
    if not statement and len(held) < len(checked):
        lost = next(each.citation for each in checked if each.citation not in held)
        return replace(result, evidence=f"the citation of {lost.where} has no quote that resolves")
    said = statement or f"cited: {listed([citation.where for citation in held])}"
    return replace(
        result,
        result=Met.PASS,
        evidence=f"not executed: {said}",
        expected="a statement or a citation",
        executed=False,
        citations=tuple(held),
    )
