"""Parking the block of the branch that was left, and choosing the one that the new branch has."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.block import Block
from keystone.project.handover import take_over_branch
from keystone.store import disk, layout, parked
from keystone.store.branch_note import NOBODY, note_branch, noted_branch
from keystone.store.layout import Root
from keystone.store.parked import Parked
from keystone.store.seal_records import has_left
from keystone.vcs.branch import is_ancestor
from keystone.vcs.head import DETACHED, Checkout
from keystone.vcs.history import head, read_blobs, resolve


def switch(folder: Root, checkout: Checkout) -> None:
    """Each step is one rename, in an order that lets the next command finish after a crash."""
    root, branch = Path(folder), checkout.branch()
    now = (branch, checkout.birth(branch))
    if noted_branch(root) is None:
        with suppress(KeystoneError), disk.locked(root):  # a read-only project may still be read
            note_branch(root, *(noted_branch(root) or now))
        return
    with disk.locked(root):
        before = noted_branch(root) or now
        if before == now:
            return
        if before != NOBODY:
            parked.park(root, parked.in_place(root, *before))
        waiting = parked.load_parked(root)
        own = _own(root, checkout, waiting)
        chosen = _choose(root, checkout, own, waiting)
        note_branch(root, *NOBODY)
        parked.put_in_place(root, chosen or Parked(*now))
        note_branch(root, *now)
        if own:
            parked.unpark(root, own)
        take_over_branch(root)


def forget_finished(root: Path) -> set[str]:
    """Drops what deleted branches had finished. Returns the baselines that are still needed."""
    needed = set()
    for each in parked.load_parked(root):
        if not each.block.is_underway and resolve(root, each.branch) is None:
            parked.unpark(root, each)
        elif seal := each.block.seal:
            needed.add(seal.baseline)
    return needed


def _own(root: Path, checkout: Checkout, waiting: Sequence[Parked]) -> Parked | None:
    """A name that is used again is another branch, unless it was fetched back from a remote."""
    branch = checkout.branch()
    birth = checkout.birth(branch)
    names = [branch, *checkout.former_names(branch)]
    is_refetched = (checkout.made_from(branch) or "").endswith(f"/{branch}")
    namesakes = (each for name in names for each in waiting if each.branch == name)
    if branch == DETACHED:  # every commit has this name, so only its record tells a block's own
        return next((x for x in namesakes if _is_here(root, x.block, DETACHED)), None)
    return next((x for x in namesakes if is_refetched or not birth or x.birth == birth), None)


def _choose(
    root: Path, checkout: Checkout, own: Parked | None, waiting: Sequence[Parked]
) -> Parked | None:
    last = waiting[0] if waiting else None
    if last and _follows_its_commits(root, last, own):
        return last
    if own and own.block.id and not _went_elsewhere(root, own, waiting):
        return own
    is_detached = checkout.branch() == DETACHED
    parent = None if own else last if is_detached else _parent(root, checkout, waiting)
    if parent and parent.block.id and not has_left(root, parent.block):
        return parent
    # With no block on either side, the state is what a person or a script set.
    return next((each for each in (last, own, parent) if each and not each.block.id), None)


def _is_here(root: Path, block: Block, branch: str) -> bool:
    return block.is_underway and block.branch == branch and not has_left(root, block)


def _parent(root: Path, checkout: Checkout, waiting: Sequence[Parked]) -> Parked | None:
    """The block of the branch that this one was made from, if it had begun by then."""
    branch = checkout.branch()
    name, seen = checkout.made_from(branch), {branch}
    if name is None and waiting:  # made before the first commit, or by a program
        tip = resolve(root, waiting[0].branch)
        is_unborn = tip is None and not waiting[0].birth
        name = waiting[0].branch if is_unborn or tip == head(root) else None
    while name and name not in seen:
        if found := next((x for x in waiting if checkout.is_same(x.branch, name)), None):
            return None if checkout.is_older(branch, _begun(root, found.block)) else found
        seen.add(name)
        name = checkout.made_from(name)
    return None


def _begun(root: Path, block: Block) -> float:
    baseline = root / layout.BASELINES / f"{block.seal.baseline}.json" if block.seal else None
    return baseline.stat().st_mtime if baseline and baseline.exists() else 0


def _went_elsewhere(root: Path, own: Parked, waiting: Sequence[Parked]) -> bool:
    """Whether it was only begun here, and committed on a branch that was made from this one."""
    record = [layout.seal_record(str(own.block.id))]
    tips = (resolve(root, each.branch) for each in waiting if each.block.id == own.block.id)
    return has_left(root, own.block) and any(tip and read_blobs(root, tip, record) for tip in tips)


def _follows_its_commits(root: Path, last: Parked, own: Parked | None) -> bool:
    """Into the branch that merged them: a closed block, or one that got further than here."""
    block, here = last.block, own.block if own else Block()
    if block.id and block.id == here.id:
        is_wanted = _progress(block) > _progress(here)
    else:
        is_wanted = block.closed and not here.is_underway and (here.id or "") < str(block.id)
    if not is_wanted:
        return False
    tip, commit = resolve(root, last.branch), head(root)
    is_committed = block.id == here.id or block.seal is None or tip != block.seal.base
    return bool(tip and commit and is_committed and is_ancestor(root, tip, commit))


def _progress(block: Block) -> tuple[int, str, bool, bool]:
    return block.revision, block.receipt or "", block.closed, bool(block.implementer)
