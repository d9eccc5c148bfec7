"""`plan approve`: seal the criteria and the commands, and record how the suite stands."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from keystone.errors import KeystoneError, RefusedError
from keystone.evidence import agreement as rules
from keystone.evidence.failures import failing
from keystone.evidence.runs import judge_run
from keystone.gates.baseline import record_baseline
from keystone.gates.record import record_tests
from keystone.gates.suites import find_suites
from keystone.model.baseline import Baseline
from keystone.model.block import Block, OpenFailures, Seal, SealRecord
from keystone.model.commands import Kind, Suite
from keystone.model.gates import Tier
from keystone.model.outcomes import Step
from keystone.model.plans import Contract
from keystone.model.results import Counts
from keystone.model.state import FRESH_START
from keystone.model.verdict import Code
from keystone.model.workflow import Builtin, Decision
from keystone.plans import contract_edit
from keystone.plans.locate import own_contract
from keystone.project import handover
from keystone.project.executor import Executor, Progress
from keystone.project.project import Project, open_project
from keystone.project.switching import forget_finished
from keystone.reports.phrases import tally
from keystone.reports.plan_text import section_lines
from keystone.stages import checks, documents
from keystone.stages.seal import changes_since_seal, sealed_commands
from keystone.stages.work import Entry, Work, deciding, open_work, record
from keystone.store import blocks, disk, layout, telemetry
from keystone.store.parked import load_parked
from keystone.text.clean import counted, listed
from keystone.vcs.history import head, last_change, read_blobs

_MOST_RETIRED = 2000  # by then, their tests have long been committed


class Approval(Struct, frozen=True):
    plan: str | None = None
    exception: str | None = None
    new_block: bool = False
    test_command: str | None = None
    by: str | None = None


def approve(project: Project, asked: Approval, progress: Progress | None = None) -> Step:
    work = open_work(project)
    work.enter(Builtin.PLAN)
    if asked.exception is not None and not asked.exception.strip():
        raise KeystoneError(
            "The controlled exception has no reason.", "Say why no test comes first."
        )
    earlier = project
    project = project.with_plan(project.path_of(asked.plan) if asked.plan else project.plan)
    found = _approvable(project)
    if not asked.new_block and (waiting := _sealed_elsewhere(project, work.block, found)):
        with deciding(project, since=work.block):
            handover.take_over(project.root, waiting)
        step = approve(open_project(project.root), asked, progress)
        return replace(step, notes=(f"took over the block {waiting.block}", *step.notes))
    is_open = work.block.is_underway
    is_amendment = is_open and not asked.new_block
    if is_open and _is_parked_too(project, work.block) and not _is_same_work(work.block, found):
        # Another branch has that block, so other work on this one amends nothing.
        is_amendment, is_open = False, not _is_committed(project, work.block)
    elif is_amendment and project.plan != earlier.plan and _is_same_work(work.block, found):
        project = _with_moved_contract(earlier, project)
        found = _approvable(project)
    if is_amendment:
        stale = _orphaned_rows(work.block, found)
    else:
        stale = _earlier_entries(project, work.block, found)
    agreement = replace(found, contract=rules.without(found.contract, stale))
    if problems := rules.inconsistencies(agreement):
        raise RefusedError(f"The plan cannot be sealed: {problems[0].detail}.", problems[0].fix)
    suites = find_suites(project, [Kind.TEST], asked.test_command)
    baseline, notes = (None, []) if is_open else _survey(project, suites, progress)

    with deciding(project, since=work.block) as work:
        project = work.project.with_plan(project.plan)
        if is_amendment:
            entry = _amendment(work, project, asked, agreement, suites)
        else:
            entry = _new_block(work, project, asked, agreement, suites, baseline)
        seal = entry.block.seal
        assert seal
        if agreement.contract.exception and not seal.exception:
            stale = replace(stale, exception=agreement.contract.exception)
            notes.append("an exception counts only when given with `--controlled-exception`")
        notes += (
            [f"left for later: {listed([x.id for x in found.later], 8)}"] if found.later else []
        )
        notes += section_lines(agreement.plan) if agreement.plan else []
        notes += _update_contract(project, work.block, stale, seal.exception)
        state = {
            **entry.state,
            "controlled_exception": bool(seal.exception),
            "artifacts.plan_document": seal.plan,
        }
        step = record(work, replace(entry, state=state, notes=(*entry.notes, *notes)))
        if is_open and not is_amendment and not _is_parked_too(project, work.block):
            (project.root / layout.seal_record(str(work.block.id))).unlink(missing_ok=True)
        blocks.drop_other_baselines(project.root, {seal.baseline, *forget_finished(project.root)})
        return step


def _approvable(project: Project) -> rules.Agreement:
    exists = project.plan_file and (project.root / project.plan_file).exists()
    agreement = documents.read_agreement(project, project.plan if exists else None)
    if not agreement.planned:
        lack = documents.lack_of_plan(project.root, agreement.plan, project.plan)
        raise RefusedError(f"There is nothing to approve: {lack.detail}.", lack.fix)
    return agreement


def _sealed_elsewhere(project: Project, block: Block, now: rules.Agreement) -> SealRecord | None:
    """The open record of this plan. One that the trunk has must say word for word the same."""
    found = (x for x in handover.open_records(project.root, block) if x.seal.plan == project.plan)
    latest = next(found, None)
    if latest is None or not rules.is_same_work(latest.seal.criteria, now.criteria):
        return None
    is_same = not rules.differences(latest.seal.criteria, now)
    return latest if is_same or latest == handover.waiting_record(project.root, block) else None


def _is_same_work(block: Block, now: rules.Agreement) -> bool:
    return block.seal is not None and rules.is_same_work(block.seal.criteria, now.criteria)


def _is_parked_too(project: Project, block: Block) -> bool:
    return any(each.block.id == block.id for each in load_parked(project.root))


def _is_committed(project: Project, block: Block) -> bool:
    tip = head(project.root)
    return bool(tip and read_blobs(project.root, tip, [layout.seal_record(str(block.id))]))


def _with_moved_contract(earlier: Project, project: Project) -> Project:
    """A plan that was moved keeps its links and waivers."""
    old, new = (own_contract(each.root, each.plan) for each in (earlier, project))
    new = new or "test_contract.md"
    if old and earlier.contract == old and not (project.root / new).exists():
        with disk.writing(new):
            (project.root / old).rename(project.root / new)
    return project.with_plan(project.plan)


def _earlier_entries(project: Project, block: Block, now: rules.Agreement) -> Contract:
    """What earlier work left in the contract: this clone's last block, or a teammate's."""
    known = block.contract if block.seal or block.closed else Contract()
    commit = last_change(project.root, project.contract) if project.contract else None
    then = documents.agreement_at(project, project.plan, commit) if commit else None
    committed = documents.left_over(project.root, then, now) if then else Contract()
    if then and not committed.rows:
        committed = replace(committed, rows=rules.rows_for_other_wording(then, now))
    own = rules.without(rules.without(now.contract, known), committed)
    return rules.without(now.contract, own)


def _orphaned_rows(block: Block, now: rules.Agreement) -> Contract:
    """The links of the criteria that an amendment drops."""
    sealed = {each.id.casefold() for each in block.seal.criteria} if block.seal else set()
    dropped = sealed - {each.id.casefold() for each in (*now.criteria, *now.later)}
    return Contract(tuple(row for row in now.contract.rows if row.criterion.casefold() in dropped))


def _survey(
    project: Project, suites: Sequence[Suite], progress: Progress | None
) -> tuple[Baseline, list[str]]:
    """Runs the suite once. Whatever happens is a valid baseline, and is disclosed."""
    executor = Executor(project, progress=progress)
    runs = checks.run_suites(executor, suites, survey=True)
    record_tests(executor, suites, runs, Tier.FULL)
    counts = sum((run.counts for run in runs), Counts())
    notes = [f"baseline: nothing ran: {x.detail}. {x.fix}" for x in checks.lack_of_command(suites)]
    if runs:
        notes.append(f"baseline: {tally(counts) if counts.total else 'no tests yet'}")
    if red := [test.id for run in runs for test in failing(run.tests)]:
        notes.append(f"baseline is red: {listed(red)}. Link, fix or waive each before verify.")
    notes += [
        f"baseline: the suite did not run properly ({reason.code}): {reason.detail}"
        for run in runs
        for reason in judge_run(run)
        if reason.code not in (Code.TEST_FAILED, Code.NO_TESTS_RAN)
    ]
    return record_baseline(project.root, head(project.root), runs), notes


def _new_block(
    work: Work,
    project: Project,
    asked: Approval,
    agreement: rules.Agreement,
    suites: Sequence[Suite],
    baseline: Baseline | None,
) -> Entry:
    """Without a `baseline` of its own, it carries over that of the block that it abandons."""
    old, block_id = work.block, telemetry.new_id()
    if baseline:
        blocks.save_baseline(project.root, block_id, baseline)
        name, base = block_id, baseline.commit
    else:
        assert old.seal
        name, base = old.seal.baseline, old.seal.base
    commands = sealed_commands(suites)
    seal = Seal(project.plan or "", agreement.criteria, commands, name, base, asked.exception)
    seal = replace(seal, tree=project.fingerprint())
    retired = tuple(dict.fromkeys((*old.retired_links, *old.id_links)))[-_MOST_RETIRED:]
    block = Block(block_id, seal=seal, retired_links=retired, contract=agreement.contract)
    block = replace(block, branch=project.branch)
    if not old.seal:  # approving a plan does not erase what a verify has seen fail
        block = replace(block, failures=OpenFailures(old.failures.tests))
    summary = f"Sealed {counted(len(seal.criteria), 'criterion', 'criteria')} from {seal.plan}"
    return _entry(project, asked, agreement, block, summary, FRESH_START)


def _amendment(
    work: Work,
    project: Project,
    asked: Approval,
    agreement: rules.Agreement,
    suites: Sequence[Suite],
) -> Entry:
    block, old = work.block, work.block.seal
    assert old
    changes = changes_since_seal(project, block, agreement)
    seal = replace(
        old,
        plan=project.plan or "",
        criteria=agreement.criteria,
        commands=sealed_commands(suites),
        exception=asked.exception or old.exception,
        pins=tuple(pin for pin in old.pins if pin.criterion not in changes),
    )
    moved = [rules.described(changes)] if changes else []
    moved += [reason.detail for reason in rules.command_changes(old.commands, seal.commands)]
    moved += ["a controlled exception was granted"] if seal.exception != old.exception else []
    block = replace(block, seal=seal, contract=agreement.contract)
    if not moved:
        # A crash may have sealed the block without resetting the state; repeating it fixes that.
        reset = {} if block.receipt or block.amendments else FRESH_START
        return _entry(project, asked, agreement, block, "The plan is as it was sealed", reset)
    block = replace(
        block,
        amendments=(*block.amendments, "; ".join(moved)),
        seen_red=tuple(name for name in block.seen_red if name not in changes),
        receipt=block.receipt if work.state.verify_result != "pass" else None,
    )
    state = {"verify_result": None, "writing_plan_revisions": work.state.writing_plan_revisions + 1}
    entry = _entry(project, asked, agreement, block, f"Amended: {'; '.join(moved)}", state)
    return replace(entry, event={**entry.event, "amendment": True})


def _entry(
    project: Project,
    asked: Approval,
    agreement: rules.Agreement,
    block: Block,
    summary: str,
    state: Mapping[str, object],
) -> Entry:
    event = {"note": agreement.plan and agreement.plan.title, "exception": asked.exception}
    actor = project.actor(asked.by)
    return Entry(
        Builtin.PLAN, Decision.BLOCK_DEFINED, actor, summary, block, state, event, (summary,)
    )


def _update_contract(
    project: Project, old: Block, stale: Contract, exception: str | None
) -> list[str]:
    """Clears stale entries, keeping a copy, and writes the exception for reviewers."""
    notes = []
    if project.contract and stale != Contract():
        copy = f"{layout.OLD_CONTRACTS}/{old.id or telemetry.new_id()}.md"
        disk.replace_file(project.root / copy, (project.root / project.contract).read_bytes())
        documents.edit_contract(project, lambda text: contract_edit.remove(text, stale))
        notes.append(
            f"cleared entries that no longer apply from {project.contract}; a copy is in {copy}"
        )
    if exception:
        path = documents.edit_contract(project, lambda x: contract_edit.set_exception(x, exception))
        notes.append(f"controlled exception, written to {path}: {exception}")
    return notes
