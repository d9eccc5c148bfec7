"""The run step: all that a verify runs, and all that it reads from the tree that it runs on."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.sources.read import is_test_file
from keystone.evidence.coverage import summarise
from keystone.evidence.linking import Linker, Past
from keystone.evidence.strength.verdict import Measurement
from keystone.evidence.waivers import Excuses
from keystone.gates.base_commands import command_findings
from keystone.gates.baseline import Comparer, baseline_at, current_tests
from keystone.gates.ignored_code import with_ignored_code
from keystone.gates.record import report_of, with_history
from keystone.gates.requirements import requirement_findings
from keystone.gates.suites import evidence_of, is_one_program
from keystone.gates.unit import unit_of
from keystone.gates.waivers import excuses_of, with_excuses
from keystone.model.baseline import Comparison, Terms
from keystone.model.gates import Change, Gate, GateReport, GateResult, Tier
from keystone.model.receipt import CommandEvidence, CoverageSummary, CriterionResult, Proof
from keystone.model.results import CommandRun, SuiteRun
from keystone.model.sources import TestFile
from keystone.model.verdict import Code, Reason
from keystone.project.executor import Executor, Progress
from keystone.stages import checks, freshness
from keystone.stages.pinned_files import compare_files
from keystone.stages.seal import gather_past
from keystone.stages.slices import merged_unreviewed
from keystone.stages.verify.inputs import Inputs
from keystone.stages.verify.mapping import map_criteria
from keystone.store.history import load_history
from keystone.vcs.changes import changed_lines


class Results(Struct, frozen=True):
    """What was seen. With the inputs, it is all that the judge knows."""

    id: str
    tree: str
    commit: str | None
    report: GateReport  # the unit gate alone, unless all five were asked for
    single_program: tuple[SuiteRun, ...]  # the failed runs whose command is one call of a runner
    commands: Mapping[str, CommandRun]  # by `run:` line
    linker: Linker
    excuses: Excuses
    criteria: tuple[CriterionResult, ...]
    proofs: Mapping[str, Proof | str]  # by criterion, from `--prove`; a text says why there is none
    strength: Measurement | None
    comparisons: tuple[Comparison, ...]  # with the seal's baseline, and with `--base`
    coverage: CoverageSummary
    evidence: tuple[CommandEvidence, ...]
    moved: tuple[Reason, ...]  # what changed while the checks ran
    secrets: tuple[str, ...]


def run(inputs: Inputs, progress: Progress | None) -> Results:
    project, criteria, baseline = inputs.project, inputs.agreement.criteria, inputs.baseline
    _ = inputs.statements  # a mistyped id should not cost a run of the suite
    documents = (inputs.binding.plan, inputs.binding.report)
    executor = Executor(project, keep=bool(inputs.work), documents=documents, progress=progress)
    files = current_tests(project.root, baseline.files if baseline else ())
    past = _past(inputs)

    excuses = excuses_of(project.root, inputs.waivers, baseline)
    gates, change = _run_gates(inputs, executor, excuses)
    runs = [run for gate in gates for run in gate.runs]
    commands = checks.run_linked_commands(executor, criteria)
    coverage_runs = [
        executor.run_tests(command, suite, coverage=True)
        for suite in inputs.suites
        if (command := checks.coverage_command(suite))
    ]
    tests = [test for run in runs for test in run.tests]
    linker = Linker(criteria, files, past, tests)
    mapped = map_criteria(inputs, linker, commands, excuses.quarantined(linker.ran))
    proofs: Mapping[str, Proof | str] = {}
    if inputs.request.prove:
        from keystone.stages.verify.prove import prove  # seldom asked for

        proofs = prove(inputs, executor, files, past, mapped)
    strength = None
    if inputs.request.strength or project.config.strength:
        from keystone.stages.verify.strength import measure_criteria

        strength = measure_criteria(inputs, executor, files, runs, linker, mapped)
    comparisons = tuple(_comparisons(inputs, executor, files, runs, mapped))
    touched = requirement_findings(project.root, tests, comparisons, inputs.block.id)
    comparisons = (Comparison(findings=tuple(touched)), *comparisons)
    tree, moved = executor.finish()

    known_as = tree if moved else project.history_tree(tree, inputs.binding.plan)
    report = replace(
        report_of(gates, Tier.FULL, known_as, moved),
        only=None if inputs.request.full else Gate.UNIT,
        base=change.commit if change else None,
    )
    report = with_history(project, report)
    if change:
        report = with_ignored_code(project.root, report, change)
    evidence = (
        *(() if runs else map(checks.skipped, checks.lack_of_command(inputs.suites))),
        *(x for gate in sorted(gates, key=lambda gate: not gate.runs) for x in gate.commands),
        *map(partial(evidence_of, executor), commands.values()),
        # A declared coverage command's outcome is shown, and decides nothing.
        *(evidence_of(executor, run.process) for run in coverage_runs),
    )
    failed = (run for run in runs if run.counts.failed)
    return Results(
        id=executor.id,
        tree=tree,
        commit=executor.watch.commit,
        report=report,
        single_program=tuple(run for run in failed if is_one_program(project.root, run)),
        commands=commands,
        linker=linker,
        excuses=excuses,
        criteria=mapped,
        proofs=proofs,
        strength=strength,
        comparisons=comparisons,
        coverage=_coverage(inputs, [*runs, *coverage_runs], inputs.start or executor.watch.commit),
        evidence=evidence,
        moved=(*moved, *_moved_documents(inputs)),
        secrets=executor.secrets,
    )


def _past(inputs: Inputs) -> Past:
    project, now, plan = inputs.project, inputs.agreement, inputs.binding.plan
    origin = inputs.origin if inputs.block.seal else None
    past = gather_past(project.root, inputs.block, inputs.baseline, inputs.start, now, origin)
    if not (inputs.at_base and inputs.base and plan):
        return past
    earlier = {**past.delivered}
    if any(each.id not in earlier for each in inputs.at_base.criteria):
        earlier = merged_unreviewed(project, plan, now, inputs.at_base, inputs.base) | earlier
    texts = {each.id: each.text for each in inputs.at_base.criteria}
    return replace(past, criteria=texts, delivered=earlier, pins=inputs.origin.pins)


def _run_gates(
    inputs: Inputs, executor: Executor, excuses: Excuses
) -> tuple[tuple[GateResult, ...], Change | None]:
    """The gates' results, and the change that a full run was about."""
    project, request, suites = inputs.project, inputs.request, inputs.suites

    def unit() -> GateResult:
        runs = checks.run_suites(executor, suites, coverage=request.coverage)
        return with_excuses(project.root, unit_of(executor, suites, runs), excuses)

    if not request.full:
        return (unit(),), None
    from keystone.gates.change import change_since, find_change
    from keystone.gates.sequence import Gates  # loads every gate

    if inputs.base:
        change = change_since(project, inputs.base, request.base or "")
    else:
        change = find_change(project, load_history(project.root))
    return Gates(executor, suites, change, unit).run(), change


def _comparisons(
    inputs: Inputs,
    executor: Executor,
    files: tuple[TestFile, ...],
    runs: Sequence[SuiteRun],
    mapped: Sequence[CriterionResult],
) -> Iterator[Comparison]:
    root, seal, base = inputs.project.root, inputs.sealed.seal, inputs.base
    pins = inputs.origin.pins
    kept = {each.id for each in inputs.agreement.criteria if each.keep}
    terms = Terms(
        waivers=tuple(inputs.waivers),
        linked=frozenset(test for each in mapped if each.id not in kept for test in each.tests),
        strict=inputs.request.strength or inputs.project.config.strength,
    )
    comparer = Comparer(executor, inputs.suites, files, runs)
    if inputs.baseline:
        yield comparer.against(inputs.origin.baseline(inputs.baseline), replace(terms, pins=pins))
    if seal and seal.pinned_files:
        yield compare_files(root, seal.pinned_files, inputs.agreement.criteria, inputs.waivers)
    if base:
        terms = replace(terms, waivers=(*inputs.added_waivers, *inputs.block.repins))
        terms = terms if inputs.baseline else replace(terms, pins=pins)
        yield comparer.against(baseline_at(root, base, files), terms)
    if base and not inputs.baseline:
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
