"""Which of the changes in a worktree are work, and so go into a run's commits."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from msgspec import Struct

from keystone.errors import RefusedError
from keystone.machine.load import BUILT_IN
from keystone.model.config import CONFIG_FILE
from keystone.project.project import Project
from keystone.store.products import load_products
from keystone.store.seal_records import record_paths
from keystone.vcs.branch import edited_files, is_env_file, new_files
from keystone.vcs.files import CACHE_FOLDERS
from keystone.vcs.fingerprint import stamp
from keystone.vcs.git import top_level


def repository_of(root: Path) -> Path:
    top = top_level(root)
    if top is None:
        cause = f"{root} is not in a git repository, so no step could be undone."
        raise RefusedError(cause, "Run `git init`, and commit the project.")
    return top


def settings_of(project: Project) -> tuple[str, ...]:
    return (CONFIG_FILE,) if project.workflow in BUILT_IN else (CONFIG_FILE, project.workflow)


class Worktree(Struct, frozen=True):
    """Paths start at git's top level."""

    root: Path
    top: Path
    documents: frozenset[str]
    private: frozenset[str]  # files, and folders that end in a slash

    @classmethod
    def of(cls, project: Project, ignored: Collection[str] = ()) -> "Worktree":
        """What is `ignored` stays private, even after a step has edited the ignore rules."""
        root, top = project.root, repository_of(project.root)
        named = filter(None, (project.plan_file, project.contract))
        documents = _from_top(root, top, (*named, *record_paths(root)))
        return cls(root, top, documents, _from_top(root, top, settings_of(project)).union(ignored))

    def changes(self) -> set[str]:
        products = load_products(self.root)
        as_left = (path for path, was in products.items() if stamp(self.root / path) == was)
        edited = set(edited_files(self.top)) - _from_top(self.root, self.top, as_left)
        new = set(new_files(self.top, self.documents)) - _from_top(self.root, self.top, products)
        return set(filter(self._is_work, edited | new))

    def is_all_work(self, paths: Collection[str]) -> bool:
        products = _from_top(self.root, self.top, load_products(self.root))
        return products.isdisjoint(paths) and all(map(self._is_work, paths))

    def _is_work(self, path: str) -> bool:
        if path in self.documents:
            return True
        file = PurePosixPath(path)
        is_cache = not set(CACHE_FOLDERS).isdisjoint(file.parts)
        is_private = not self.private.isdisjoint((path, *(f"{x}/" for x in file.parents)))
        return not (is_cache or is_private or is_env_file(path))


def _from_top(root: Path, top: Path, paths: Iterable[str]) -> frozenset[str]:
    return frozenset(os.path.relpath(root / path, top) for path in paths)
