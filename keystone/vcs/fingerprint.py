"""One id for the content of a working tree, equal to that of a commit with the same content."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.text.stamps import Stamp as Stamp
from keystone.text.stamps import stamp as stamp
from keystone.vcs.files import LIST_UNTRACKED, entries, walk
from keystone.vcs.git import git, split_paths, top_level
from keystone.vcs.index import Listing, private_index
from keystone.vcs.links import linked_files

_LIST_EDITED = ("diff-files", "-z", "--name-only", "--ignore-submodules=none")


class Omissions(Struct, frozen=True):
    """What a fingerprint leaves out, besides caches. Paths are relative to the project root.

    `products` are files that our runs made. Once one is tracked, it stays left out only until
    someone changes it, so that committing it expires nothing and editing it does.
    """

    documents: tuple[str, ...] = ()
    products: Mapping[str, Stamp] = {}


class Snapshot(Struct, frozen=True):
    """A fingerprint, and the files in it that git's index does not vouch for."""

    id: str
    edited: Mapping[str, Stamp]
    untracked: Mapping[str, Stamp]
    products: tuple[str, ...]  # those that were left out
    known: Mapping[str, str] = {}  # the id by its recipe, for a later snapshot


def snapshot(root: Path, omit: Omissions, known: Mapping[str, str] = {}) -> Snapshot:
    """The whole repository counts, since code beside the project can break it too.

    `known` is an earlier snapshot's. It spares git from writing a large index twice.
    """
    top = top_level(root)
    return _of_repository(top, _Paths(root, top), omit, known) if top else _of_files(root, omit)


def commit_fingerprint(root: Path, commit: str, omit: Omissions) -> str:
    """The id that a snapshot has when the working tree holds the commit's content."""
    top = top_level(root) or root
    paths = _Paths(root, top)
    products = {paths.for_git(p) for p, was in omit.products.items() if stamp(root / p) == was}
    if products:
        products -= set(split_paths(git(top, "diff", "-z", "--name-only", commit, "--")))
    with private_index(top, commit) as index:
        left_out = products | set(map(paths.for_git, omit.documents))
        listing = index.listing()
        index.stage((), _entries_to_drop(listing, left_out))
        whole = Snapshot(index.tree(), {}, {}, ())
    return _with_linked(whole, paths, listing.links(), omit).id


class _Paths(Struct, frozen=True):
    """Converts between paths from the project root and paths from a repository's top."""

    root: Path
    top: Path

    def for_git(self, path: str) -> str:
        return os.path.relpath(self.root / path, self.top)

    def stamps(self, names: Collection[str]) -> dict[str, Stamp]:
        return {os.path.relpath(self.top / n, self.root): stamp(self.top / n) for n in names}


def _of_repository(top: Path, paths: _Paths, omit: Omissions, known: Mapping[str, str]) -> Snapshot:
    with (
        private_index(top) as index,
        index.starting(*LIST_UNTRACKED) as list_new,
        index.starting(*_LIST_EDITED) as list_edited,
    ):
        listing = index.listing()
        products = {paths.for_git(path): path for path in omit.products}
        for name in listing.among(products):
            if stamp(top / name) != omit.products[products[name]]:
                del products[name]
        left_out = {*products, *map(paths.for_git, omit.documents)}
        dropped = _entries_to_drop(listing, left_out)
        hidden = _hidden_entries(top, listing)

        edited, new = set(split_paths(list_edited())), set(split_paths(list_new()))
        if any(hidden.values()):
            for flag, names in hidden.items():
                index.update(names, flag)
            edited = set(split_paths(index.run(*_LIST_EDITED)))
        edited, new = edited - left_out - dropped, new - left_out
        nested = {name for name in edited | new if (top / name / ".git").exists()}
        # A folder that took a file's place is recorded by its files.
        replaced = {name for name in edited - nested if _is_folder(top / name)}
        staged, dropped = (edited - replaced) | (new - nested), dropped | replaced
        recipe = listing.recipe(top, staged, dropped)
        if nested or not (tree := known.get(recipe, "")):
            index.stage(staged, dropped)
            tree = index.tree()
        whole = Snapshot(
            tree,
            paths.stamps(edited - nested),
            paths.stamps(new - nested),
            tuple(products.values()),
            {} if nested else {recipe: tree},
        )
    links = [name for name in (*listing.links(), *edited, *new) if (top / name).is_symlink()]
    whole = _with_linked(whole, paths, links, omit)
    # A submodule may have been told to hide its edits, so each is asked for itself.
    submodules = {name for name in listing.submodules() if (top / name / ".git").exists()}
    for name in sorted(nested | submodules):
        whole = _with_nested(whole, _Paths(paths.root, top / name), omit, tracked=name not in new)
    return whole


def _with_linked(whole: Snapshot, paths: _Paths, links: Iterable[str], omit: Omissions) -> Snapshot:
    """Outside files count by their size and time, since they may be large."""
    found = paths.stamps(linked_files(paths.top, links))
    left_out = {
        *omit.products,
        *(os.path.relpath(paths.root / x, paths.root) for x in omit.documents),
    }
    stamps = {path: was for path, was in found.items() if path not in left_out}
    products = (*whole.products, *(path for path in found if path in omit.products))
    whole = replace(whole, products=products)
    return _mixed(whole, "", Snapshot(repr(stamps), {}, stamps, ())) if stamps else whole


def _with_nested(whole: Snapshot, paths: _Paths, omit: Omissions, tracked: bool) -> Snapshot:
    """Git records only a nested repository's commit, which hides the edits inside it."""
    if not tracked and _is_linked_worktree(paths.top):
        return whole  # other work, with its own state
    inner = _of_repository(paths.top, paths, omit, {})
    if tracked and inner.id == commit_fingerprint(paths.top, "HEAD", Omissions()):
        return whole
    return _mixed(whole, os.path.relpath(paths.top, paths.root), inner)


def _mixed(whole: Snapshot, name: str, inner: Snapshot) -> Snapshot:
    mixed = hashlib.sha256(os.fsencode(f"{whole.id}\0{name}\0{inner.id}")).hexdigest()
    return Snapshot(
        f"sha256:{mixed}",
        {**whole.edited, **inner.edited},
        {**whole.untracked, **inner.untracked},
        whole.products,
    )


def _is_linked_worktree(folder: Path) -> bool:
    pointer = folder / ".git"
    return pointer.is_file() and b"/worktrees/" in pointer.read_bytes()


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _hidden_entries(top: Path, listing: Listing) -> dict[str, list[str]]:
    """The files that git was told not to look at, by the flag that makes it look again."""
    both = listing.tagged("s")
    present = [name for name in listing.tagged("S") + both if os.path.lexists(top / name)]
    return {"--no-assume-unchanged": listing.tagged("h") + both, "--no-skip-worktree": present}


def _entries_to_drop(listing: Listing, left_out: set[str]) -> set[str]:
    return listing.among(left_out) | set(listing.in_caches())


def _of_files(root: Path, omit: Omissions) -> Snapshot:
    left_out = {*omit.documents, *omit.products}
    stamps = {path: stamp(root / path) for path in walk(root) if path not in left_out}
    whole = hashlib.sha256()
    for path in stamps:
        with (root / path).open("rb") as file:
            whole.update(os.fsencode(path) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    files = Snapshot(f"sha256:{whole.hexdigest()}", {}, stamps, tuple(omit.products))
    return _with_linked(files, _Paths(root, root), filter(os.path.isdir, entries(root)), omit)
