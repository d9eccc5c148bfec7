"""`plan new`, `plan link` and `plan waive`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from msgspec.structs import asdict, replace

from keystone.errors import KeystoneError, RefusedError
from keystone.evidence.agreement import Agreement, has_moved_on, without
from keystone.evidence.linking import SourceIndex
from keystone.evidence.matching import TestIndex
from keystone.evidence.suggestions import Suggester
from keystone.evidence.waivers import FLAKY
from keystone.gates.baseline import current_tests
from keystone.model.baseline import WHOLE_SUITE
from keystone.model.block import Block
from keystone.model.events import Event
from keystone.model.outcomes import Gap
from keystone.model.plans import ContractRow, Link, LinkKind, Waiver
from keystone.model.sources import SourceTest
from keystone.plans import contract_edit
from keystone.plans.locate import NAMED_PLANS, file_words, own_contract
from keystone.plans.template import new_plan
from keystone.project.project import Project, open_project
from keystone.stages import documents
from keystone.stages.requirements import cost_of_waiving
from keystone.stages.seal import gather_past, sealed_baseline, static_linker
from keystone.store import disk, telemetry
from keystone.store.blocks import load_block, save_block
from keystone.store.history import flaky_so_far, latest_results, load_history
from keystone.store.seal_records import publish
from keystone.store.state_edit import update_state
from keystone.text.clean import listed, one_line
from keystone.vcs.history import head


def write_template(project: Project, title: str, file: str | None) -> str:
    """Returns the new plan's path. It never replaces a file."""
    root, name = project.root, file_words(title)
    has_own_path = name and (name == title or (root / "plan.md").exists())
    path = (
        project.path_of(file) if file else f"{NAMED_PLANS}/{name}.md" if has_own_path else "plan.md"
    )
    if (root / path).exists():
        fix = "Edit it, or start another with `keystone plan new NAME`."
        raise RefusedError(f"{path} exists already.", fix)
    disk.replace_file(root / path, new_plan(one_line(title)).encode())
    own = own_contract(root, path)
    if own and project.with_plan(path).contract not in (None, own):  # that is an earlier plan's
        disk.track_team_folders(root)
        disk.replace_file(root / own, contract_edit.EMPTY.encode())
    if project.state:
        with disk.locked(project.root):
            update_state(project.root, {"artifacts.plan_document": path})
    return path


def gaps(project: Project, plan: str | None) -> list[Gap]:
    """The criteria that nothing links, or whose link names no test, with suggestions."""
    agreement, block = _agreement(project, plan), _block(project)
    if has_moved_on(block, agreement):  # as `plan approve` will see it
        agreement = replace(agreement, contract=without(agreement.contract, block.contract))
        block = Block(retired_links=(*block.retired_links, *block.id_links))
    linker = static_linker(project, block, agreement)
    tests = _tests(project)
    past = gather_past(project.root, block, None, head(project.root))
    old = {(test.key, test.body) for test in (*past.base_tests, *past.others_tests)}
    changed = {
        test.key
        for test in tests
        if test.file in (past.changed or ()) and (test.key, test.body) not in old
    }
    suggester = Suggester(tests, changed)
    found = []
    for criterion in agreement.criteria:
        links = linker.links(criterion)
        has_other = criterion.manual or any(x.kind is not LinkKind.TEST for x in criterion.links)
        if not all(link.sources for link in links) or not (links or has_other):
            names = tuple(test.key for test in suggester.suggest(criterion.text))
            found.append(Gap(criterion.id, criterion.text, names))
    return found


def link(project: Project, plan: str | None, links: Sequence[tuple[str, Link]]) -> list[str]:
    """Adds a row for each criterion and link, or none, and returns lines that say so."""
    agreement, rows = _agreement(project, plan), []
    for name, each in links:
        if (criterion := agreement.find(name)) is None:
            ids = listed([known.id for known in agreement.criteria], 12)
            raise KeystoneError(f"The plan has no criterion {name}.", f"Use one of {ids}.")
        rows.append((criterion, each))
    if not all(each.target.strip() for _, each in links):
        raise KeystoneError("A link is empty.", "Name a test, or give a command with `--run`.")
    defined = SourceIndex(_tests(project))
    notes = []
    with _editing(project, plan) as edit:
        for criterion, each in rows:
            path = edit(partial(contract_edit.add_row, row=ContractRow(criterion.id, each)))
            notes.append(f"linked {criterion.id} to {each.target} in {path}")
            if each.kind is LinkKind.TEST and not defined.named(each.target):
                notes.append(f"no test in the sources is called {each.target} yet")
    return notes


def waive(project: Project, tests: Sequence[str], reason: str, by: str | None = None) -> list[str]:
    """A mistyped name waives none of them."""
    if not (tests and all(map(str.strip, (*tests, reason)))):
        fix = "Name the test, and say why with `--reason`."
        raise KeystoneError("A waiver needs a test and a reason.", fix)
    if unknown := _unknown(project, tests):
        fix = "Give the name that `keystone verify` shows."
        cause = f"Neither the baseline nor the sources have a test {listed(unknown)}."
        raise KeystoneError(cause, fix)
    return [note for test in dict.fromkeys(tests) for note in _waive(project, test, reason, by)]


def _waive(project: Project, test: str, reason: str, by: str | None) -> list[str]:
    reason = one_line(reason, 1000)
    if not reason.endswith(FLAKY) and _is_flaky(project, test):
        reason += f" {FLAKY}"
    waiver = Waiver(test.strip(), reason, project.actor(by))
    cost = cost_of_waiving(project, waiver.test)
    with _editing(project) as edit:
        path = edit(partial(contract_edit.add_waiver, waiver=waiver))
        if project.state:
            block = load_block(project.root)
            block = replace(block, waivers=(*block.waivers, waiver))
            save_block(project.root, publish(project.root, block))
            event = Event("waive", telemetry.now(), "test-waived", block=block.id, actor=waiver.by)
            telemetry.append(project.root, asdict(replace(event, test=test, note=waiver.reason)))
    effect = ["it still runs and is shown, but fails nothing and proves nothing"]
    return [f"waived {waiver.test} in {path}: {reason}", *effect * reason.endswith(FLAKY), *cost]


@contextmanager
def _editing(
    project: Project, plan: str | None = None
) -> Iterator[Callable[[Callable[[str], str]], str]]:
    """Edits the contract. An open block notes the entries, so that the next can clear them."""
    plan = plan and project.path_of(plan)
    if project.state is None:
        yield partial(documents.edit_contract, project, plan=plan)
        return
    with disk.locked(project.root):
        yield partial(documents.edit_contract, open_project(project.root), plan=plan)
        block = load_block(project.root)
        if block.is_underway:
            contract = documents.read_agreement(open_project(project.root), None).contract
            save_block(project.root, replace(block, contract=contract))


def _is_flaky(project: Project, name: str) -> bool:
    """Whether the name means only tests that have both failed and passed on one tree."""
    history = [memo for memo in load_history(project.root) if memo.flaky_tests]
    ran = latest_results(project.root, history[-1].tree).tests if history else ()
    named = {test.id for test in TestIndex(ran).named(name)}
    return bool(named) and named <= flaky_so_far(project.root)


def _unknown(project: Project, names: Sequence[str]) -> list[str]:
    """Without a seal, the test may be in any base that CI will compare with."""
    block = _block(project)
    baseline = sealed_baseline(project.root, block)
    if baseline is None:
        return []
    past = gather_past(project.root, block, baseline)
    tests = (*past.baseline_tests, *past.base_tests, *(p.test for p in past.pins), *_tests(project))
    index, ids = SourceIndex((*tests, *past.others_tests)), (*(baseline.results or ()), WHOLE_SUITE)
    return [name for name in names if not (index.named(name) or any(name in x for x in ids))]


def _agreement(project: Project, plan: str | None) -> Agreement:
    agreement = documents.read_agreement(project, project.path_of(plan) if plan else project.plan)
    if not agreement.criteria:
        lack = documents.lack_of_plan(project.root, agreement.plan)
        raise RefusedError(f"There is nothing to link: {lack.detail}.", lack.fix)
    return agreement


def _block(project: Project) -> Block:
    return load_block(project.root) if project.state else Block()


def _tests(project: Project) -> list[SourceTest]:
    return [test for file in current_tests(project.root) for test in file.tests]
