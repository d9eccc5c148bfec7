"""Whether a test checks anything, by itself or through helpers."""

from collections.abc import Iterable

from keystone.model.sources import SourceTest, TestFile, sounds_like_check


class Helpers:
    """What the helper functions of one version of a project do."""

    def __init__(self, files: Iterable[TestFile]) -> None:
        self._by_file = {file.path: file for file in files}
        self._asserts: dict[str, bool] = {}
        self._skipping: set[str] = set()
        for file in self._by_file.values():
            self._skipping.update(file.skipping)
            for name, asserts in file.helpers.items():
                self._asserts[name] = asserts or self._asserts.get(name, False)

    def checking(self, test: SourceTest) -> set[str]:
        """The functions that the test calls which may fail it."""
        file = self._by_file.get(test.file)
        local = file.helpers if file else {}
        return {
            name
            for name in test.calls
            if local.get(name, self._asserts.get(name, sounds_like_check(name)))
        }

    def skipping(self, test: SourceTest) -> set[str]:
        return self._skipping.intersection(test.calls)

    def asserts(self, test: SourceTest) -> bool:
        return bool(test.assertions or test.inverted or self.checking(test))


def is_gutted(old: SourceTest, then: Helpers, new: SourceTest, now: Helpers) -> bool:
    """Whether it lost all its assertions. A helper that it always called does not replace them."""
    if not now.asserts(new):
        return bool(old.assertions or old.helper_assertions) or _lost_helpers(old, then, new, now)
    if new.assertions or new.inverted or not old.assertions:
        return False
    return not is_delegated(old, then, new, now)


def is_delegated(old: SourceTest, then: Helpers, new: SourceTest, now: Helpers) -> bool:
    """Whether helpers do checking for it that they did not do before."""
    grew = set(new.helper_assertions) - set(old.helper_assertions)
    return bool(grew or now.checking(new) - then.checking(old))


def _lost_helpers(old: SourceTest, then: Helpers, new: SourceTest, now: Helpers) -> bool:
    """A new call may be the same checker under a name that tells us nothing."""
    return bool(then.checking(old)) and set(new.calls) <= set(old.calls)
