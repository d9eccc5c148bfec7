"""Gathering the facts for the baseline comparison: sources, results and runners' settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.registry import SUFFIXES, is_foreign
from keystone.ecosystems.sources.read import (
    may_hold_tests,
    parse_tests,
    read_test_files,
    source_text,
)
from keystone.ecosystems.sources.settings.read import may_hold_settings, parse_settings
from keystone.errors import KeystoneError
from keystone.evidence.baseline.compare import compare
from keystone.evidence.baseline.results import completed, names_every_test
from keystone.evidence.baseline.test_files import belongs_to_tests, is_unread_test, only_grew
from keystone.evidence.matching import match_sources
from keystone.evidence.requirements import freed
from keystone.gates.old_tests import Versions, run_old_tests
from keystone.model.baseline import Baseline, Comparison, Diff, OldRun, Terms, Today
from keystone.model.commands import Suite
from keystone.model.results import SuiteRun
from keystone.model.sources import Definition, Setting, TestFile
from keystone.project.executor import Executor
from keystone.store.requirements import kept_requirements
from keystone.text.files import read_bytes
from keystone.vcs.changes import changed_files
from keystone.vcs.files import project_files
from keystone.vcs.git import top_level
from keystone.vcs.history import checked_out, files_at, read_blobs, resolve


def current_tests(root: Path, known: Iterable[TestFile] = ()) -> tuple[TestFile, ...]:
    return read_test_files(root, project_files(root), known)


def record_baseline(root: Path, commit: str | None, runs: Sequence[SuiteRun]) -> Baseline:
    """The working tree as it is now, with the results of `runs`."""
    files = current_tests(root)
    results = [result for run in runs for result in run.tests]
    return Baseline(
        commit,
        files,
        results={result.id: result.status for result in results},
        sources={id_: test.key for id_, test in match_sources(results, files).items()},
        settings=current_settings(root),
        complete=completed(runs) and names_every_test(runs),
        passed=sum(run.counts.passed for run in runs),
    )


def baseline_at(
    root: Path, commit: str, known: Iterable[TestFile] = (), only: Iterable[str] | None = None
) -> Baseline:
    """The sources in a commit. A file that is the same as one in `known` is not parsed again."""
    present = files_at(root, commit) if only is None else only
    paths = [x for x in sorted(present) if may_hold_tests(x) or may_hold_settings(x)]
    earlier = {file.path: file for file in known}
    files: list[TestFile] = []
    settings: list[Setting] = []
    for path, data in read_blobs(root, commit, paths).items():
        if may_hold_tests(path):
            files.append(parse_tests(path, data, earlier.get(path)))
        if may_hold_settings(path):
            settings.extend(parse_settings(path, data))
    return Baseline(commit, tuple(files), settings=tuple(settings))


class Comparer(Struct):
    """Compares one run of today's tests with baselines. Old versions run once for each commit."""

    executor: Executor
    suites: Sequence[Suite]
    files: tuple[TestFile, ...]
    runs: Sequence[SuiteRun]
    _old_runs: dict[str | None, OldRun | None] = {}

    def against(self, baseline: Baseline, terms: Terms) -> Comparison:
        root, commit = self.executor.project.root, baseline.commit
        changed = _versions(root, commit)
        pinned = {pin.test.key for pin in terms.pins}
        older = (test for file in baseline.files for test in file.tests if test.key not in pinned)
        kept = kept_requirements(root)
        required = frozenset(test.name for each in kept if not each.retired for test in each.tests)
        terms = replace(terms, waivers=(*terms.waivers, *freed(kept, older)), required=required)
        diff = diff_of(changed, baseline.files, self.files, lambda: _product(root))
        today = Today(self.files, tuple(self.runs), current_settings(root), diff)
        if commit not in self._old_runs and completed(self.runs):
            self._old_runs[commit] = run_old_tests(
                self.executor, self.suites, changed, baseline.files, today
            )
        return compare(baseline, replace(today, old_run=self._old_runs.get(commit)), terms)


def diff_of(
    changed: Versions,
    earlier: Sequence[TestFile],
    later: Sequence[TestFile],
    product: Callable[[], Mapping[str, bytes]],
) -> Diff:
    """`product` reads all of today's code. Only a test, case or call that is gone needs it."""
    before = {path: then for path, (then, _) in changed.items() if then is not None}
    after = {path: now for path, (_, now) in changed.items() if now is not None}
    unread = [
        x for x in before if is_unread_test(x) and not only_grew(before[x], after.get(x, b""))
    ]
    diff = Diff(_code(before), _code(after), unread=tuple(unread))
    today = {test.key: test for file in later for test in file.tests}
    if all(
        (new := today.get(old.key))
        and len(new.rows) >= len(old.rows)
        and {*old.calls} <= {*new.calls}
        for file in earlier
        for old in file.tests
    ):
        return diff
    rest = _code({path: data for path, data in product().items() if path not in changed})
    return replace(diff, unchanged=rest, offered=_offered(diff.before), offers=_offered(diff.after))


def _offered(sources: Mapping[str, str]) -> tuple[tuple[str, Definition], ...]:
    from keystone.ecosystems.sources.trees.definitions import read_definitions  # slow to load

    paths = sorted(filter(is_product_code, sources))
    return tuple((path, each) for path in paths for each in read_definitions(path, sources[path]))


def is_product_code(path: str) -> bool:
    return _is_code(path) and not belongs_to_tests(path)


def _is_code(path: str) -> bool:
    return path.endswith(SUFFIXES) and not is_foreign(path)


def _code(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: source_text(data) for path, data in files.items() if _is_code(path)}


def _versions(root: Path, commit: str | None) -> Versions:
    top = top_level(root)
    if not (top and commit and resolve(root, commit)):
        return {}
    paths = [
        path
        for path in changed_files(root, commit)
        if not ((root / path).is_dir() or (root / path).is_symlink())
    ]
    from_top = {path: (root / path).relative_to(top).as_posix() for path in paths}
    then = checked_out(top, commit, from_top.values())
    return {path: (then.get(from_top[path]), _read(root, path)) for path in paths}


def _product(root: Path) -> dict[str, bytes]:
    return {path: _read(root, path) or b"" for path in filter(is_product_code, project_files(root))}


def _read(root: Path, path: str) -> bytes | None:
    """A file that is too large to be source counts as empty."""
    try:
        return read_bytes(root / path, path)
    except KeystoneError:
        return b"" if (root / path).exists() else None


def current_settings(root: Path) -> tuple[Setting, ...]:
    settings: list[Setting] = []
    for path in sorted(filter(may_hold_settings, project_files(root))):
        with suppress(KeystoneError):  # the runner will say why it cannot read its own settings
            settings += parse_settings(path, read_bytes(root / path, path))
    return tuple(settings)
