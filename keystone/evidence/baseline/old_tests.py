"""What became of the base's version of each changed test, when it ran on today's code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from keystone.evidence.baseline import edits
from keystone.evidence.baseline.edits import Edit
from keystone.evidence.baseline.results import completed, names_every_test
from keystone.evidence.matching import match_sources
from keystone.model.baseline import OldRun
from keystone.model.results import Status, SuiteRun, TestResult
from keystone.model.sources import SourceTest, TestFile
from keystone.text.clean import listed, one_line

MAX_MESSAGE = 160


class OldTests:
    """A failure counts only if the same test passes, in the same copy, on the base's code."""

    def __init__(self, run: OldRun | None, files: Sequence[TestFile]) -> None:
        self._run = run or OldRun(())
        self.results = [test for each in self._run.runs for test in each.tests]
        control = [test for each in self._run.control for test in each.tests]
        self._held = {test.id for test in control if test.status is Status.PASSED}
        self._now, self._then = _by_key(self.results, files), _by_key(control, files)
        self._errors = [error for each in self._run.runs for error in each.errors]
        self._is_whole = completed(self._run.runs) and names_every_test(self._run.runs)
        self._is_green = _is_green(self._run.runs)

    def covers(self, old: SourceTest) -> bool:
        return old.file in self._run.files or bool(self._run.shared)

    def ran(self, old: SourceTest) -> bool:
        """Whether the command runs it, on either code."""
        results = (*self._now[old.key], *self._then[old.key])
        return any(result.status is not Status.SKIPPED for result in results)

    def did_not_run(self, old: SourceTest) -> bool:
        return self.covers(old) and self._is_whole and not self.ran(old)

    def passes(self, old: SourceTest) -> bool:
        statuses = {result.status for result in self._now[old.key]} - {Status.SKIPPED}
        is_unnamed = self.covers(old) and self._is_green and not self.results
        return statuses == {Status.PASSED} or is_unnamed

    def failure(self, old: SourceTest, new: SourceTest) -> Edit | None:
        """The old and the new expectation, if the old one no longer holds."""
        failed = next(self._failed(self._now[old.key]), None)
        return self._worded(failed, edits.described(old, new)) if failed else None

    def failures_without_source(self) -> Iterator[tuple[TestResult, Edit]]:
        explained = {result.id for results in self._now.values() for result in results}
        unread = [result for result in self.results if result.id not in explained]
        return ((result, self._worded(result, None)) for result in self._failed(unread))

    def suite_failure(self) -> Edit | None:
        """All that a runner which names no tests can tell."""
        if self.results or self._errors or self._is_green or not _is_green(self._run.control):
            return None
        changed = listed([*self._run.files, *self._run.shared])
        return Edit("passed on the base's code", f"it fails with the base's version of {changed}")

    def load_error(self, old: SourceTest) -> str:
        """Why it does not load on today's code, though it does on the base's."""
        if self._now[old.key] or not self._then[old.key] or not self._errors:
            return ""
        error = next((x for x in self._errors if x.file == old.file), self._errors[0])
        return one_line(error.message, MAX_MESSAGE)

    def doubt(self, old: SourceTest, is_edited: bool) -> str:
        """Why there is no answer for a test that needs one."""
        if not self.covers(old) or self.passes(old) or self.suite_failure():
            return ""
        if not is_edited and (not self._run.shared or self.results):
            return ""
        if self._now[old.key]:
            return "in a scratch copy its old version does not pass on the base's code either"
        return "its old version did not run in a scratch copy"

    def _failed(self, results: Sequence[TestResult]) -> Iterator[TestResult]:
        return (x for x in results if x.status is Status.FAILED and x.id in self._held)

    def _worded(self, failed: TestResult, edit: Edit | None) -> Edit:
        said = failed.message and f": {one_line(failed.message, MAX_MESSAGE)}"
        if edit:
            return Edit(edit.was, f"{edit.now}, and its old version fails{said}")
        changed = listed(self._run.shared or self._run.files)
        return Edit("passed on the base's code", f"it fails with the base's {changed}{said}")


def _is_green(runs: Sequence[SuiteRun]) -> bool:
    return bool(runs) and all(run.process.exit_status == 0 for run in runs)


def _by_key(results: list[TestResult], files: Sequence[TestFile]) -> dict[str, list[TestResult]]:
    sources, found = match_sources(results, files) if results else {}, defaultdict(list)
    for result in results:
        if result.id in sources:
            found[sources[result.id].key].append(result)
    return found
