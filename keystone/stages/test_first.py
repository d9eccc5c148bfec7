"""`test-first`: see each criterion's evidence fail, then pin it."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from keystone.errors import RefusedError
from keystone.evidence import agreement as rules
from keystone.evidence.criteria import OtherEvidence, assess
from keystone.evidence.linking import Linker
from keystone.evidence.pinning import is_red, repin
from keystone.evidence.runs import judge_run
from keystone.gates.baseline import current_tests
from keystone.gates.record import record_tests
from keystone.model.commands import Kind
from keystone.model.gates import Tier
from keystone.model.outcomes import Step
from keystone.model.plans import Waiver
from keystone.model.receipt import CriterionResult, Met
from keystone.model.workflow import Builtin, Decision
from keystone.plans.contract_edit import add_waiver
from keystone.project.executor import Executor, Progress
from keystone.project.project import Project
from keystone.stages import checks, documents
from keystone.stages.pinned_files import edited_pins, pin_files
from keystone.stages.seal import (
    gather_past,
    sealed_baseline,
    sealed_commands,
    suites_under_seal,
    with_new_commands,
)
from keystone.stages.work import Entry, deciding, open_work, record
from keystone.text.clean import counted, listed


def pin_failing_tests(
    project: Project,
    test_command: str | None = None,
    by: str | None = None,
    progress: Progress | None = None,
) -> Step:
    work = open_work(project)
    work.enter(Builtin.TEST_FIRST, also=["plan_sealed"])
    block, seal = work.block, work.block.seal
    assert seal
    agreement = documents.read_agreement(project, project.plan)
    suites = suites_under_seal(project, block, [Kind.TEST], test_command)
    obstacles = [
        *checks.lack_of_command(suites, agreement.criteria),
        *rules.command_changes(seal.commands, sealed_commands(suites)),
        *rules.inconsistencies(agreement),
    ]
    if obstacles:
        raise RefusedError(f"The tests cannot be run: {obstacles[0].detail}.", obstacles[0].fix)

    baseline = sealed_baseline(project.root, block)
    files = current_tests(project.root, baseline.files if baseline else ())
    executor = Executor(project, progress=progress)
    past = gather_past(project.root, block, baseline, agreement=agreement)
    wanted = filter(rules.must_fail_first, agreement.criteria)
    names = checks.test_names(Linker(agreement.criteria, files, past), wanted)
    runs = checks.run_suites(executor, suites, survey=True, names=names)
    commands = checks.run_linked_commands(executor, agreement.criteria)
    if moved := record_tests(executor, suites, runs, Tier.LIGHT if names else Tier.FULL):
        raise RefusedError(f"{moved[0].detail}.", moved[0].fix)
    if stray := next((run for run in runs if run.other_copies), None):
        [reason] = judge_run(stray)
        raise RefusedError(f"No test can be pinned: {reason.detail}.", reason.fix)
    results = [test for run in runs for test in run.tests]
    errors = [error for run in runs for error in run.errors]
    linker = Linker(agreement.criteria, files, past, results)
    links = {each.id: linker.links(each) for each in agreement.criteria}
    red = [each.id for each in agreement.criteria if is_red(each, links[each.id], errors, commands)]
    earlier = [name for name in past.delivered if links[name]]  # an earlier slice saw them red
    seen_red = dict.fromkeys((*block.seen_red, *earlier, *red))
    not_red = [
        assess(each, links[each.id], OtherEvidence(commands))
        for each in agreement.criteria
        if rules.must_fail_first(each) and each.id not in seen_red
    ]
    # After an amendment the code may be there already, so green evidence has to do.
    accepted = [each.id for each in not_red if block.amendments and each.result is Met.PASS]
    if wanting := [each for each in not_red if not (block.amendments and each.result is Met.PASS)]:
        logs = (each.log for each in (*(run.process for run in runs), *commands.values()))
        raise _refusal(wanting, project.shown(next(logs, "none")))

    pins, changed = repin(past.pins, links, linker.today)
    actor = project.actor(by)
    files_pinned = pin_files(project.root, agreement.criteria, links, past)
    edited = edited_pins(project.root, seal.pinned_files, agreement.criteria)
    repinned = dict.fromkeys((*(test.key for test in changed), *(pin.path for pin in edited)))
    repins = [Waiver(name, "changed, and pinned again by test-first", actor) for name in repinned]
    notes = [f"failing, as they should: {listed(red, 8)}"] if red else []
    notes += [f"never seen red: {listed(accepted, 8)}"] if accepted else []
    notes += [f"recorded as a waiver: {waiver.test} {waiver.reason}" for waiver in repins]
    summary = f"Pinned {counted(len({pin.test.key for pin in pins}), 'test')}"
    with deciding(project, since=block) as work:
        for waiver in repins:
            documents.edit_contract(project, partial(add_waiver, waiver=waiver))
        held = with_new_commands(seal.commands, suites)
        block = replace(
            work.block,
            seal=replace(
                seal,
                criteria=agreement.criteria,
                commands=held,
                pins=pins,
                pinned_files=files_pinned,
            ),
            seen_red=tuple(seen_red),
            id_links=linker.id_links(),
            contract=replace(agreement.contract, waivers=(*agreement.contract.waivers, *repins)),
            repins=tuple(dict.fromkeys((*work.block.repins, *repins))),
        )
        stage, decision = Builtin.TEST_FIRST, Decision.CONTRACT_READY
        return record(work, Entry(stage, decision, actor, summary, block, notes=(summary, *notes)))


def _refusal(wanting: Sequence[CriterionResult], log: str) -> RefusedError:
    said = listed([f"{each.id} ({each.evidence})" for each in wanting])
    if any(each.result is Met.PASS for each in wanting):
        fix = "Write a test that fails until the work is done, or mark the criterion (keep)"
    else:
        fix = "Write a test for each, and link it by its id or with `keystone plan link`"
    cause = f"No evidence fails yet for {said}."
    return RefusedError(cause, f"{fix}; then run `keystone test-first`. Log: {log}")
