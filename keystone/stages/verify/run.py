"""The run step: all that a verify runs, and all that it reads from the tree that it runs on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from keystone.ecosystems.sources.read import is_test_file
from keystone.evidence.coverage import summarise
from keystone.evidence.linking import Linker
from keystone.gates.base_commands import command_findings
from keystone.gates.baseline import baseline_at, compare_tests, current_tests
from keystone.model.baseline import Comparison
from keystone.model.receipt import CommandEvidence, CoverageSummary, CriterionResult, Proof
from keystone.model.results import CommandRun, SuiteRun, TestResult
from keystone.model.sources import TestFile
from keystone.model.verdict import Code, Reason
from keystone.project.executor import Executor, Progress
from keystone.stages import checks, freshness
from keystone.stages.seal import gather_past
from keystone.stages.verify.inputs import Inputs
from keystone.stages.verify.mapping import map_criteria
from keystone.vcs.changes import changed_lines

if TYPE_CHECKING:
    from keystone.gates.full import FullRun


@dataclass(frozen=True)
class Results:
    """What was seen. With the inputs, it is all that the judge knows."""

    id: str
    tree: str
    commit: str | None
    runs: tuple[SuiteRun, ...]
    single_program: tuple[SuiteRun, ...]  # the failed runs whose command is one call of a runner
    commands: Mapping[str, CommandRun]  # by `run:` line
    gates: "FullRun | None"
    linker: Linker
    criteria: tuple[CriterionResult, ...]
    proofs: Mapping[str, Proof | str]  # by criterion, from `--prove`; a text says why there is none
    comparisons: tuple[Comparison, ...]  # with the seal's baseline, and with `--base`
    coverage: CoverageSummary
    evidence: tuple[CommandEvidence, ...]
    moved: tuple[Reason, ...]  # what changed while the checks ran
    secrets: tuple[str, ...]

    @property
    def tests(self) -> tuple[TestResult, ...]:
        return tuple(test for run in self.runs for test in run.tests)


def run(inputs: Inputs, progress: Progress | None) -> Results:
    project, criteria, baseline = inputs.project, inputs.agreement.criteria, inputs.baseline
    _ = inputs.statements  # a mistyped id should not cost a run of the suite
    documents = (inputs.binding.plan, inputs.binding.report)
    executor = Executor(project, keep=bool(inputs.work), documents=documents, progress=progress)
    files = current_tests(project.root, baseline.files if baseline else ())
    past = gather_past(project.root, inputs.block, baseline, inputs.start)

    runs, gates = _run_suites(inputs, executor)
    commands = checks.run_linked_commands(executor, criteria)
    coverage_runs = [
        executor.run_tests(command, suite, coverage=True)
        for suite in inputs.suites
        if (command := checks.coverage_command(suite))
    ]
    linker = Linker(criteria, files, past, [test for run in runs for test in run.tests])
    mapped = map_criteria(inputs, linker, commands)
    proofs: Mapping[str, Proof | str] = {}
    if inputs.request.prove:
        from keystone.stages.verify.prove import prove  # seldom asked for

        proofs = prove(inputs, executor, files, past, mapped)
    comparisons = tuple(_comparisons(inputs, files, runs))
    tree, moved = executor.finish()

    evidence = (
        *map(executor.evidence, runs),
        *(() if runs else map(checks.skipped, checks.lack_of_command(inputs.suites))),
        *(gates.commands if gates else ()),
        *map(executor.evidence, commands.values()),
        # A declared coverage command's outcome is shown, and decides nothing.
        *(executor.evidence(run.process) for run in coverage_runs),
    )
    failed = (run for run in runs if run.counts.failed)
    return Results(
        id=executor.id,
        tree=tree,
        commit=executor.watch.commit,
        runs=runs,
        single_program=tuple(run for run in failed if checks.is_one_program(project.root, run)),
        commands=commands,
        gates=gates,
        linker=linker,
        criteria=mapped,
        proofs=proofs,
        comparisons=comparisons,
        coverage=_coverage(inputs, [*runs, *coverage_runs], inputs.start or executor.watch.commit),
        evidence=evidence,
        moved=(*moved, *_moved_documents(inputs)),
        secrets=executor.secrets,
    )


def _run_suites(
    inputs: Inputs, executor: Executor
) -> tuple[tuple[SuiteRun, ...], "FullRun | None"]:
    request, base = inputs.request, inputs.base
    run_tests = partial(checks.run_suites, executor, inputs.suites, coverage=request.coverage)
    if not request.full:
        return run_tests(), None
    from keystone.gates.change import change_since
    from keystone.gates.full import run_beside_tests  # loads every gate

    change = change_since(inputs.project, base, request.base or "") if base else None
    gates = run_beside_tests(executor, inputs.suites, run_tests, change)
    return gates.runs, gates


def _comparisons(
    inputs: Inputs, files: tuple[TestFile, ...], runs: Sequence[SuiteRun]
) -> Iterator[Comparison]:
    root, seal, base = inputs.project.root, inputs.block.seal, inputs.base
    if seal and inputs.baseline:
        yield compare_tests(root, inputs.baseline, files, runs, seal.pins, inputs.waivers)
    if base:
        waivers = (*inputs.waivers, *inputs.block.repins)
        yield compare_tests(root, baseline_at(root, base, files), files, runs, (), waivers)
    if base and not seal:
        yield Comparison(findings=tuple(command_findings(root, base, inputs.suites)))


def _coverage(inputs: Inputs, runs: Sequence[SuiteRun], start: str | None) -> CoverageSummary:
    if not inputs.request.coverage:
        return CoverageSummary(unavailable="turned off with --no-coverage")
    if not runs:
        return CoverageSummary(unavailable="no tests ran")
    measured = [run.coverage for run in runs]
    changed = changed_lines(inputs.project.root, start) if any(x.files for x in measured) else {}
    return summarise(measured, changed, is_test_file)


def _moved_documents(inputs: Inputs) -> Iterator[Reason]:
    if not freshness.says_the_same(inputs.project, inputs.binding):
        detail = "the plan or the contract changed while the checks ran"
        yield Reason(Code.TREE_CHANGED, detail, "Run again without editing.")
