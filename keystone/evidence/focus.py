"""Focus markers, such as `.only`, that kept other tests from running."""

from collections import defaultdict
from collections.abc import Iterable

from keystone.ecosystems.registry import LANGUAGES, language_of
from keystone.evidence.matching import match_sources
from keystone.model.results import Status, SuiteRun
from keystone.model.sources import SourceTest, TestFile

# A marker always reaches its own file. With these it may reach the others too.
_FOCUS_SPANS_FILES = {name for each in LANGUAGES for name in each.focus_spans_files.split()}


def hidden_by_focus(files: Iterable[TestFile], run: SuiteRun) -> tuple[str, ...]:
    """`file:line` of each marker that hid a test in this run.

    Where focus spans files, only the `files` given can show that a test elsewhere was hidden.
    So once one file has a focused test, give all of the project's test files.
    """
    files = tuple(files)
    if run.stopped_early or not any(test.focused for file in files for test in file.tests):
        return ()
    sources = match_sources(run.tests, files)
    ran = {sources[x.id] for x in run.tests if x.id in sources and x.status is not Status.SKIPPED}
    spans_files = not _FOCUS_SPANS_FILES.isdisjoint(run.runners)
    reaches: dict[str, list[SourceTest]] = defaultdict(list)
    for file in files:
        reaches[file.path] += file.tests
        if spans_files and (language := language_of(file.path)):
            reaches[language.suffixes[0]] += file.tests
    markers = set()
    for tests in reaches.values():
        focused = [test for test in tests if test.focused and test in ran]
        others = [test for test in tests if not test.focused and not test.skip]
        # If any other test ran, the runner ignored the marker, as node:test does by default.
        if others and ran.isdisjoint(others):
            markers |= {(test.file, test.focus_line) for test in focused}
    return tuple(f"{file}:{line}" for file, line in sorted(markers))
