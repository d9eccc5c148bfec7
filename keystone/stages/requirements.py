"""Keeping an approved block's criteria as requirements, listing them, and retiring one."""

from functools import partial

from msgspec.structs import asdict, replace

from keystone.errors import KeystoneError
from keystone.evidence.matching import match_sources
from keystone.evidence.requirements import Follower, kept_tests, listing, touched
from keystone.model.events import Event
from keystone.model.receipt import Met, Receipt
from keystone.model.requirements import Delivery, Listed, Requirement, Retirement
from keystone.model.results import Status
from keystone.model.sources import TestFile
from keystone.project.project import Project
from keystone.store import disk, telemetry
from keystone.store.history import latest_results
from keystone.store.requirements import kept_requirements, load_deliveries, save_delivery
from keystone.text.clean import counted, listed, one_line


def keep_requirements(project: Project, receipt: Receipt, actor: str) -> list[str]:
    """Returns a line that says so. The caller holds the lock, and the receipt is a fresh pass."""
    block, stored = receipt.block or receipt.id, load_deliveries(project.root)
    path = next((path for path, each in stored.items() if each.block == block), None)
    retired = {x.id: x.retired for x in stored[path].requirements} if path else {}
    # A later slice of a plan proves the earlier slices' criteria again.
    known = {
        (each.text, each.tests)
        for each in kept_requirements(project.root, but=block)
        if not each.retired
    }
    sources = match_sources(receipt.tests, _tests(project))
    passed = {test.id for test in receipt.tests if test.status is Status.PASSED}
    date, _, rest = block.partition("-")
    new = []
    for each in (each for each in receipt.criteria if each.result is Met.PASS):
        id = f"{date}-{rest.rpartition('-')[2]}.{each.id}"
        tests = kept_tests((test for test in each.tests if test in passed), sources)
        if (each.text, tests) not in known:
            evidence = "" if tests else one_line(each.evidence, 300)
            new.append(Requirement(id, each.text, tests, evidence, retired.get(id)))
    if not new:
        return []
    about = (receipt.title, receipt.binding.plan or "", telemetry.now(), actor)
    path = save_delivery(project.root, Delivery(block, *about, tuple(new)), path)
    return [f"kept {counted(len(new), 'requirement')} in {path}; commit it with the code"]


def requirements(project: Project) -> list[Listed]:
    """Each one's standing after the latest runs on this very tree. It runs nothing."""
    deliveries = load_deliveries(project.root).values()
    if not deliveries:
        return []
    run = latest_results(project.root, project.fingerprint())
    files = partial(_tests, project) if run.tests else tuple
    return listing(deliveries, run, Follower(run.tests, files))


def retire(project: Project, name: str, reason: str, by: str | None = None) -> list[str]:
    """`name` is an id, or the end of one."""
    if not reason.strip():
        raise KeystoneError("The reason is empty.", "Say why it no longer holds, with `--reason`.")
    retirement = Retirement(one_line(reason, 1000), project.actor(by), telemetry.now())
    with disk.locked(project.root):
        stored = load_deliveries(project.root)
        every = [(path, x) for path, delivery in stored.items() for x in delivery.requirements]
        wanted = name.casefold()
        found = [
            (path, x)
            for path, x in every
            if wanted == x.id.casefold() or x.id.casefold().endswith((f"-{wanted}", f".{wanted}"))
        ]
        if len(found) != 1:
            cause = f"There is {'more than one' if found else 'no'} requirement {name}."
            choices = f": {listed([x.id for _, x in found], 8)}" if found else ""
            raise KeystoneError(cause, f"Give an id that `keystone requirements` lists{choices}.")
        [(path, old)] = found
        kept = (
            replace(x, retired=retirement) if x is old else x for x in stored[path].requirements
        )
        save_delivery(project.root, replace(stored[path], requirements=tuple(kept)), path)
        event = Event("requirements", retirement.at, "requirement-retired", actor=retirement.by)
        telemetry.append(
            project.root, asdict(replace(event, note=f"{old.id}: {retirement.reason}"))
        )
    return [f'retired {old.id}, "{old.text}", in {path}: {retirement.reason}']


def cost_of_waiving(project: Project, test: str) -> list[str]:
    kept, follower = kept_requirements(project.root), Follower((), partial(_tests, project))
    found = [each.defect for each in touched(kept, follower, [test], "is now waived")]
    advice = "if that no longer holds, run `keystone requirements retire ID --reason TEXT`"
    return [*(f"requirement: {each}" for each in found), advice] if found else []


def _tests(project: Project) -> tuple[TestFile, ...]:
    from keystone.gates.baseline import current_tests  # the parsers are slow to load

    return current_tests(project.root)
