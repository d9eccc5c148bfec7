"""Mocks and local definitions that have come between a test and the code that it tested."""

import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable
from posixpath import basename, dirname

from msgspec import Struct

from keystone.ecosystems.registry import LANGUAGES
from keystone.evidence.baseline.assertions import Helpers
from keystone.evidence.baseline.edits import Edit
from keystone.model.sources import ALWAYS, SourceTest, TestFile
from keystone.text.patterns import regex

_FIXTURES = [name for language in LANGUAGES for name in language.fixtures.split()]
_FRAMEWORK = regex(r"assert.*|expect|to[A-Z].*|raises|approx|\w*[eE]qual|ok")


class Fakes:
    """The fakes in one version of a project."""

    def __init__(self, files: Iterable[TestFile]) -> None:
        self._by_path = {file.path: file for file in files}
        self._tests = {test for file in self._by_path.values() for test in file.tests}
        self._by_module: dict[str, list[TestFile]] = defaultdict(list)
        self._shared = [x for path, x in self._by_path.items() if basename(path) in _FIXTURES]
        for path, file in self._by_path.items():
            self._by_module[basename(path).partition(".")[0]].append(file)

    def around(self, test: SourceTest, trusted: Collection[str] = ()) -> dict[str, str]:
        """The names that it calls which are faked, each with the file that does so.

        A function from a `trusted` module is one that the test always compared the product with.
        """
        patchers = dict.fromkeys(test.patched, test.file)
        for file in self._shared:
            if test.file.startswith(f"{dirname(file.path)}/".lstrip("/")):
                for fixture in (ALWAYS, *test.calls):
                    patchers |= dict.fromkeys(file.patches.get(fixture, ()), file.path)
        found = dict.fromkeys(test.faked, test.file)
        for name in test.calls:
            module = self.imports(test).get(name, "")
            files = self._by_module.get(module, ()) if name in test.imported else ()
            copies = (x.path for x in files if _is_copy(x, name) and module not in trusted)
            if path := patchers.get(name) or patchers.get(module) or next(copies, ""):
                found[name] = path
        return found

    def has(self, test: SourceTest) -> bool:
        return test in self._tests

    def imports(self, test: SourceTest) -> dict[str, str]:
        return self._by_path[test.file].imports if test.file in self._by_path else {}


class Faking(Struct, frozen=True):
    edit: Edit
    is_direct: bool  # it calls the fake by a plain name, so this is no namesake
    is_total: bool  # it calls nothing else that may be the product's


def faking(
    old: SourceTest, then: Fakes, helpers: Helpers, new: SourceTest, now: Fakes
) -> Faking | None:
    """A function that it called for real is a fake now."""
    fakes = now.around(new, () if then.has(old) else old.modules)
    if not fakes:
        return None
    real = {name for name in old.calls if not helpers.knows(name)} - then.around(old).keys()
    if not (names := real & fakes.keys()):
        return None
    kept = {name for name in new.calls if name in old.calls or name in now.imports(new)}
    others = [name for name in kept - fakes.keys() if not is_tool(name)]
    name = min(names)
    edit = Edit(f"called `{name}`", f"{fakes[name]} puts a fake in its place")
    return Faking(edit, not names.isdisjoint(old.imported) or not others, not others)


def _is_copy(file: TestFile, name: str) -> bool:
    """Whether a file of test code defines the function, with no help from the product."""
    return name in file.helpers and not file.imports


def is_tool(name: str) -> bool:
    return _FRAMEWORK.fullmatch(name) is not None or hasattr(builtins, name)
