"""Gathering the facts for the baseline comparison: sources, results and runners' settings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from keystone.ecosystems.sources.read import may_hold_tests, parse_tests, read_test_files
from keystone.ecosystems.sources.settings.read import may_hold_settings, parse_settings
from keystone.errors import KeystoneError
from keystone.evidence.baseline.compare import compare
from keystone.evidence.baseline.results import completed, names_every_test
from keystone.evidence.matching import match_sources
from keystone.model.baseline import Baseline, Comparison, Pin
from keystone.model.plans import Waiver
from keystone.model.results import SuiteRun
from keystone.model.sources import Setting, TestFile
from keystone.text.files import read_bytes
from keystone.vcs.files import project_files
from keystone.vcs.history import files_at, read_blobs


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
        settings=_current_settings(root),
        complete=completed(runs) and names_every_test(runs),
        passed=sum(run.counts.passed for run in runs),
    )


def baseline_at(root: Path, commit: str, known: Iterable[TestFile] = ()) -> Baseline:
    """The sources in a commit. A file that is the same as one in `known` is not parsed again."""
    paths = [x for x in sorted(files_at(root, commit)) if may_hold_tests(x) or may_hold_settings(x)]
    earlier = {file.path: file for file in known}
    files: list[TestFile] = []
    settings: list[Setting] = []
    for path, data in read_blobs(root, commit, paths).items():
        if may_hold_tests(path):
            files.append(parse_tests(path, data, earlier.get(path)))
        if may_hold_settings(path):
            settings.extend(parse_settings(path, data))
    return Baseline(commit, tuple(files), settings=tuple(settings))


def compare_tests(
    root: Path,
    baseline: Baseline,
    files: tuple[TestFile, ...],
    runs: Sequence[SuiteRun],
    pins: Sequence[Pin],
    waivers: Sequence[Waiver],
) -> Comparison:
    return compare(baseline, files, _current_settings(root), runs, pins, waivers)


def _current_settings(root: Path) -> tuple[Setting, ...]:
    settings: list[Setting] = []
    for path in sorted(filter(may_hold_settings, project_files(root))):
        with suppress(KeystoneError):  # the runner will say why it cannot read its own settings
            settings += parse_settings(path, read_bytes(root / path, path))
    return tuple(settings)
