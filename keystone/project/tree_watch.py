"""Which tree a run was about, and whether anyone changed it meanwhile."""

from collections.abc import Mapping
from pathlib import Path
from posixpath import dirname

from msgspec.structs import replace

from keystone.model.verdict import Code, Reason
from keystone.project.products import looks_generated, looks_like_source, output_folder
from keystone.store.products import Products, stored_products
from keystone.text.clean import listed
from keystone.vcs.fingerprint import Omissions, Snapshot, Stamp, snapshot, stamp
from keystone.vcs.git import ask
from keystone.vcs.history import head


class TreeWatch:
    """Made before the first command starts, and settled after the last has ended."""

    def __init__(self, root: Path, omit: Omissions) -> None:
        self._root = root
        self._omit = omit
        self._tracked: dict[str, bool] = {}
        self.commit = head(root)
        self.before = snapshot(root, omit)
        self.products = self._known = stored_products(root)

    def settle(self) -> tuple[str, tuple[Reason, ...]]:
        """The fingerprint without what the run made, and `tree_changed` if that is not all."""
        before, after = self.before, self._snapshot(set(self.before.products))
        written = _touched(before.untracked, after.untracked)
        # A file that was there before is a person's, unless it is plainly from a run by hand.
        theirs = {p for p in before.untracked.keys() - self._known.files if not looks_generated(p)}
        made = self._made(written - theirs)
        if made:
            after = self._snapshot({*before.products, *made})
        if after.id == before.id:
            if after.known == before.known:  # so no file was saved between its two readings
                self.products = replace(self.products, trees=dict(after.known))
            return after.id, ()

        touched = _touched(
            {**before.edited, **before.untracked}, {**after.edited, **after.untracked}
        )
        others = sorted(touched - made)
        # A product from a run by hand was in the first fingerprint, which explains the difference.
        was_counted = not made.isdisjoint(before.untracked)
        if was_counted and not others and head(self._root) == self.commit:
            return after.id, ()
        detail = f"{listed(others) or 'The tree'} changed while the checks ran"
        fix = "Run again without editing. If a command writes these files, have git ignore them."
        return before.id, (Reason(Code.TREE_CHANGED, detail, fix, tuple(others)),)

    def _snapshot(self, products: set[str]) -> Snapshot:
        stamps = {path: stamp(self._root / path) for path in sorted(products)}
        files: dict[str, Stamp] = {path: stamped for path, stamped in stamps.items() if stamped}
        self.products = Products(files, tuple(p for p in files if self._is_doubtful(p, files[p])))
        return snapshot(self._root, replace(self._omit, products=stamps))

    def _is_doubtful(self, path: str, now: Stamp) -> bool:
        """Until a second run has written it, only its name and place show it is no person's."""
        if path in self._known.files:
            return path in self._known.doubtful and now == self._known.files[path]
        return not looks_generated(path) or self._holds_work(output_folder(path) or dirname(path))

    def _made(self, touched: set[str]) -> set[str]:
        sources = {path: output_folder(path) for path in touched if looks_like_source(path)}
        return touched - {x for x, at in sources.items() if not at or self._holds_work(at)}

    def _holds_work(self, folder: str) -> bool:
        """A subfolder in which git tracks anything holds real code, whatever it is called."""
        if folder not in self._tracked:
            asked = ("--literal-pathspecs", "ls-files", "--", folder)
            self._tracked[folder] = bool(folder and ask(self._root, *asked))
        return self._tracked[folder]


def _touched(before: Mapping[str, Stamp], after: Mapping[str, Stamp]) -> set[str]:
    return {path for path, _ in before.items() ^ after.items()}
