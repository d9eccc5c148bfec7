"""A baseline and its pins, moved on by the edits that a merge or a rebase brought."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from keystone.model.baseline import Baseline, Pin
from keystone.model.results import Status
from keystone.model.sources import SourceTest, TestFile


class Brought:
    """`before` and `after` hold the tests and settings in `paths`, around other people's edits."""

    def __init__(self, before: Baseline, after: Baseline, paths: Collection[str]) -> None:
        self._before, self._after, self._paths = before, after, paths
        self._then, self._now = _by_key(before.files), _by_key(after.files)
        self._touched = {
            key
            for key in (*self._then, *self._now)
            if _content(self._then.get(key)) != _content(self._now.get(key))
        }

    @property
    def tests(self) -> list[SourceTest]:
        """Those that they wrote or edited."""
        return [test for key, test in self._now.items() if key in self._touched]

    def into(self, baseline: Baseline) -> Baseline:
        """What they touched has no result any more, so it is judged as at a base commit."""
        settings = [each for each in baseline.settings if each not in self._before.settings]
        has_other_settings = set(self._before.settings) != set(self._after.settings)

        def stands(name: str, status: Status) -> bool:
            key = baseline.sources.get(name)
            if status is Status.PASSED and has_other_settings:
                return False
            return key not in self._touched if key else name.partition("::")[0] not in self._paths

        results = baseline.results and {x: y for x, y in baseline.results.items() if stands(x, y)}
        is_same = not self._touched and results == baseline.results
        return replace(
            baseline,
            files=self._files(baseline.files),
            results=results,
            settings=tuple(dict.fromkeys((*settings, *self._after.settings))),
            complete=baseline.complete and is_same,
            passed=baseline.passed if is_same else 0,
        )

    def pins(self, pins: Iterable[Pin]) -> tuple[Pin, ...]:
        """An older test that was pinned as it stood follows their edits, and goes with them."""
        held = []
        for pin in pins:
            key = pin.test.key
            if key not in self._touched or _content(pin.test) != _content(self._then.get(key)):
                held.append(pin)
            elif key in self._now:
                held.append(replace(pin, test=self._now[key]))
        return tuple(held)

    def _files(self, sealed: Iterable[TestFile]) -> tuple[TestFile, ...]:
        """A file that differed at approval keeps the tests that they did not touch."""
        files = {file.path: file for file in sealed}
        then, now = ({x.path: x for x in side.files} for side in (self._before, self._after))
        for path in sorted({*then, *now}):
            own, theirs = files.pop(path, None), now.get(path)
            tests = [
                *(test for test in (own.tests if own else ()) if test.key not in self._touched),
                *(test for test in (theirs.tests if theirs else ()) if test.key in self._touched),
            ]
            if theirs and own and path in then and own.digest == then[path].digest:
                files[path] = theirs
            elif (file := theirs or own) and (theirs or tests):
                files[path] = replace(file, digest="", tests=tuple(tests))
        return tuple(files.values())


def _by_key(files: Iterable[TestFile]) -> dict[str, SourceTest]:
    return {test.key: test for file in files for test in file.tests}


def _content(test: SourceTest | None) -> SourceTest | None:
    return test and replace(test, lines=(0, 0), focus_line=0)
