"""The product's side of a change: what differs from the base, less the tests and the plan."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from posixpath import basename

from keystone.ecosystems.mutation.change import breakage_of, differences, is_code
from keystone.ecosystems.registry import is_foreign, is_test_file
from keystone.evidence.rollback import is_in_test_folder
from keystone.model.sources import TestFile
from keystone.model.strength import ChangedFile
from keystone.project.project import Project
from keystone.vcs.changes import changed_files
from keystone.vcs.files import project_files
from keystone.vcs.git import top_level
from keystone.vcs.history import checked_out

MAX_FILE_BYTES = 50 * 1024 * 1024


class ProductChange:
    """Paths start at the project root, and those of files beside it begin with `../`."""

    def __init__(self, project: Project, base: str, tests: Iterable[TestFile]) -> None:
        self._root, self._top = project.root, top_level(project.root) or project.root
        self._with_tests = {file.path for file in tests if file.tests}
        omitted = project.omissions()
        self._left_out = {*omitted.documents, *omitted.products}
        self.files = _with_renames(self._read(base))
        self.parsed = differences(self.files)
        self.breakage = breakage_of(self.files, self.parsed)

    @cached_property
    def sources(self) -> Mapping[str, bytes | None]:
        return {file.path: file.after for file in self.files}

    def code_files(self) -> list[str]:
        """All of the product's, changed or not."""
        return list(filter(is_code, self._product(project_files(self._top)).values()))

    def _read(self, base: str) -> list[ChangedFile]:
        paths = self._product(changed_files(self._top, base))
        before = checked_out(self._top, base, paths)
        files = []
        for path, shown in paths.items():
            file = self._top / path
            if not os.path.lexists(file):
                files.append(ChangedFile(shown, before.get(path), None))
            elif file.is_file() and not file.is_symlink() and file.stat().st_size < MAX_FILE_BYTES:
                files.append(ChangedFile(shown, before.get(path), file.read_bytes()))
        return files

    def _product(self, paths: Iterable[str]) -> dict[str, str]:
        """From paths that start at the top, to those that start at the root."""
        shown = {path: os.path.relpath(self._top / path, self._root) for path in paths}
        return {path: x for path, x in shown.items() if x not in self._left_out and self._is_own(x)}

    def _is_own(self, path: str) -> bool:
        """A folder such as `testing/` may hold the product's own helpers for its users."""
        is_test = is_test_file(path if path in self._with_tests else basename(path))
        return not (is_test or is_in_test_folder(path) or is_foreign(path))


def _with_renames(files: Collection[ChangedFile]) -> list[ChangedFile]:
    """A new file that has most of a removed one's lines is that file, moved."""
    removed = {x: _lines(x.before) for x in files if x.after is None}
    result = []
    for file in files:
        if file.before is None and removed:
            lines = _lines(file.after)
            source = max(removed, key=lambda each: len(lines & removed[each]))
            if 2 * len(lines & removed[source]) > len(lines | removed[source]):
                file = ChangedFile(file.path, source.before, file.after)
        result.append(file)
    return result


def _lines(content: bytes | None) -> set[bytes]:
    return set((content or b"").splitlines())
