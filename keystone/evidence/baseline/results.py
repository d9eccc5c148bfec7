"""Which tests passed at the baseline, and which ran now."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from posixpath import dirname, splitext

from keystone.evidence.matching import match_sources
from keystone.model.baseline import Baseline
from keystone.model.results import Status, SuiteRun, TestResult
from keystone.model.sources import Snippet, SourceTest, TestFile


def completed(runs: Sequence[SuiteRun]) -> bool:
    return bool(runs) and not any(
        run.incomplete or run.stopped_early or run.errors or run.process.timed_out for run in runs
    )


def names_every_test(runs: Sequence[SuiteRun]) -> bool:
    """False when a runner gave no more than a summary."""
    return all(run.found_no_tests or len(run.tests) >= max(run.counts.total, 1) for run in runs)


class BaselineResults:
    """The results in a baseline, by the key of the test's source."""

    def __init__(self, baseline: Baseline) -> None:
        self.is_whole = baseline.results is not None and baseline.complete
        self._markers = {x.key: x.markers for file in baseline.files for x in file.tests}
        self._by_key: dict[str | None, dict[str, Status]] = defaultdict(dict)
        for result_id, status in (baseline.results or {}).items():
            self._by_key[baseline.sources.get(result_id)][result_id] = status

    def having(self, status: Status, key: str | None) -> list[str]:
        """Result ids. Those under None have no source that we can read."""
        return [result_id for result_id, was in self._by_key.get(key, {}).items() if was is status]

    def has_as_is(self, test: SourceTest) -> bool:
        """Whether the baseline has the test in the same place, under the same markers."""
        return self._markers.get(test.key) == test.markers

    def knows(self, test: SourceTest) -> bool:
        return self.is_whole or test.key in self._by_key


class CurrentResults:
    """The results of this run, by the key of the test's source."""

    def __init__(self, runs: Sequence[SuiteRun], files: Sequence[TestFile]) -> None:
        self._tests = [test for file in files for test in file.tests]
        self.completed = completed(runs)
        self.names_every_test = names_every_test(runs)
        self.green = all(run.process.exit_status == 0 for run in runs)
        self.passed = sum(run.counts.passed for run in runs)
        self.by_id = {result.id: result for run in runs for result in run.tests}
        self.sources = match_sources(self.by_id.values(), files)
        self._by_key: dict[str, list[TestResult]] = defaultdict(list)
        for result_id, source in self.sources.items():
            self._by_key[source.key].append(self.by_id[result_id])
        self.files = {source.file for source in self.sources.values()}
        self.unexplained = {
            (result.file, result.name)
            for result in self.by_id.values()
            if result.id not in self.sources and result.status is not Status.SKIPPED
        }
        self.folders = set(map(dirname, self.files))
        self.suffixes = {splitext(path)[1] for path in self.files}

    def reported(self, test: SourceTest) -> list[TestResult]:
        return self._by_key.get(test.key, [])

    @cached_property
    def markers_without_runs(self) -> dict[Snippet, list[SourceTest]]:
        """The markers under which no test ran, each with the tests that have it."""
        marked: dict[Snippet, list[SourceTest]] = defaultdict(list)
        for test in self._tests:
            for marker in test.markers:
                marked[marker].append(test)
        return {x: tests for x, tests in marked.items() if not any(map(self.ran, tests))}

    def has_run(self, result_id: str) -> bool:
        return result_id in self.by_id and self.by_id[result_id].status is not Status.SKIPPED

    def ran(self, test: SourceTest) -> list[TestResult]:
        return [result for result in self.reported(test) if result.status is not Status.SKIPPED]
