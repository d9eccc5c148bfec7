"""Whether a test checks anything, by itself or through helpers."""

from collections.abc import Iterable

from msgspec.structs import replace

from keystone.model.sources import SourceTest, TestFile
from keystone.text.patterns import regex
from keystone.text.words import sounds_like_check

_CALLEE = regex(r"(?:self\.)?(\w+)")


class Helpers:
    """What the helper functions of one version of a project do."""

    def __init__(self, files: Iterable[TestFile], earlier: Iterable[TestFile] = ()) -> None:
        """The helpers that a syntax error hides are taken to be what they were `earlier`."""
        self._by_file = {file.path: file for file in files}
        for old in earlier:
            if (file := self._by_file.get(old.path)) and file.unparsed:
                self._by_file[old.path] = replace(file, helpers=old.helpers | file.helpers)
        self._asserts: dict[str, bool] = {}
        self._skipping: set[str] = set()
        for file in self._by_file.values():
            self._skipping.update(file.skipping)
            for name, asserts in file.helpers.items():
                self._asserts[name] = asserts or self._asserts.get(name, False)

    def checking(self, test: SourceTest) -> set[str]:
        """The functions that the test calls which may fail it."""
        local = self._local(test)
        return {
            name
            for name in test.calls
            if local.get(name, self._asserts.get(name, sounds_like_check(name)))
        }

    def knows(self, name: str) -> bool:
        return name in self._asserts

    def skipping(self, test: SourceTest) -> set[str]:
        return self._skipping.intersection(test.calls)

    def asserts(self, test: SourceTest) -> bool:
        return self.asserts_itself(test) or bool(self.checking(test))

    def asserts_itself(self, test: SourceTest) -> bool:
        """A call of its file's own `assert_valid` counts only while that function asserts."""
        local = self._local(test)
        callees = (_CALLEE.match(each.text) for each in test.assertions)
        return bool(test.inverted) or any(not x or local.get(x[1], True) for x in callees)

    def _local(self, test: SourceTest) -> dict[str, bool]:
        file = self._by_file.get(test.file)
        return file.helpers if file else {}


def lost_all_assertions(old: SourceTest, then: Helpers, new: SourceTest, now: Helpers) -> bool:
    """Whether it lost all its assertions. A helper that it always called does not replace them."""
    if not now.asserts(new):
        surely = then.asserts_itself(old) or bool(old.helper_assertions)
        # A new call may be the same checker, under a name that tells us nothing.
        return surely or (then.asserts(old) and set(new.calls) <= set(old.calls))
    if now.asserts_itself(new) or not then.asserts_itself(old):
        return False
    return not is_delegated(old, then, new, now)


def is_delegated(old: SourceTest, then: Helpers, new: SourceTest, now: Helpers) -> bool:
    """Whether helpers do checking for it that they did not do before."""
    grew = set(new.helper_assertions) - set(old.helper_assertions)
    return bool(grew or now.checking(new) - then.checking(old))
