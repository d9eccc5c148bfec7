"""The criteria of a plan that earlier work has delivered, and the tests that proved them then."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from keystone.evidence.agreement import Agreement, is_same_work
from keystone.evidence.ids import IdFinder
from keystone.gates.baseline import baseline_at
from keystone.model.plans import Criterion
from keystone.model.requirements import KeptTest, Requirement
from keystone.model.sources import SourceTest
from keystone.project.project import Project
from keystone.stages.documents import agreement_at
from keystone.store.requirements import load_deliveries
from keystone.store.seal_records import read_records, record_paths
from keystone.vcs.changes import changed_between
from keystone.vcs.history import changes_to, read_blobs, resolve

_MOST_COMMITS = 20


def delivered(root: Path, agreement: Agreement, start: str | None) -> dict[str, Requirement]:
    """By criterion: what reviews had kept of this plan, in the same words, before `start`."""
    if not (start and agreement.plan):
        return {}
    stored = {at: x for at, x in load_deliveries(root).items() if x.plan == agreement.plan.path}
    found: dict[str, Requirement] = {}
    for path in read_blobs(root, start, stored) if stored else ():
        kept = {Criterion(x.id.partition(".")[2], x.text): x for x in stored[path].requirements}
        if is_same_work(list(kept), agreement.criteria):
            found |= {each.id: kept[each] for each in _also_in(kept, agreement)}
    return found


def merged_unreviewed(
    project: Project, plan: str, now: Agreement, at_base: Agreement, base: str
) -> dict[str, tuple[KeptTest, ...]]:
    """The evidence of the base's criteria where no review kept it: the tests that were pinned,
    or else those that came with their ids in a commit that changed the plan."""
    older = _also_in(at_base.criteria, now) if is_same_work(at_base.criteria, now.criteria) else []
    found: dict[str, list[SourceTest]] = {each.id: [] for each in older if not each.links}
    for record in read_records(project.root, record_paths(project.root)) if found else ():
        sealed = _also_in(record.seal.criteria, now) if record.seal.plan == plan else []
        for name in {each.id for each in sealed} & found.keys():
            found[name] += [pin.test for pin in record.seal.pins if pin.criterion == name]
    if unpinned := [name for name, tests in found.items() if not tests]:
        for name, test in _written_with_plan(project, plan, now, base, unpinned):
            found[name].append(test)
    return {name: tuple(KeptTest(x.key, x.body) for x in tests) for name, tests in found.items()}


def _written_with_plan(
    project: Project, plan: str, now: Agreement, base: str, ids: list[str]
) -> Iterator[tuple[str, SourceTest]]:
    root = project.root
    for commit in changes_to(root, project.with_plan(plan).plan_file or plan, base, _MOST_COMMITS):
        same = {each.id for each in _also_in(agreement_at(project, plan, commit).criteria, now)}
        parent = resolve(root, f"{commit}^")
        if not (ids := [name for name in ids if name in same]):
            return
        paths = changed_between(root, parent, commit) if parent else None
        older = baseline_at(root, parent, only=paths).files if parent else ()
        known = {(test.labels, test.body) for file in older for test in file.tests}
        finder = IdFinder(ids)
        for file in baseline_at(root, commit, older, only=paths).files:
            new = (test for test in file.tests if (test.labels, test.body) not in known)
            yield from ((name, test) for test in new for name in finder.ids_in(test.labels))


def _also_in(criteria: Iterable[Criterion], now: Agreement) -> list[Criterion]:
    texts = {each.id: each.text for each in now.criteria}
    return [each for each in criteria if texts.get(each.id) == each.text]
