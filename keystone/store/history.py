"""The history of runs by tree, which every command that runs the tests adds to."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from keystone.model.gates import Memo, TreeResults
from keystone.model.results import TestResult
from keystone.store import layout, records

HISTORY = f"{layout.HOME}/memos.json"
RESULTS = f"{layout.HOME}/results"
MAX_RUNS = 500
MAX_TREES_WITH_RESULTS = 20


class _MemosFile(Struct, frozen=True):
    memos: tuple[Memo, ...]
    version: int = 1


def load_history(root: Path) -> tuple[Memo, ...]:
    """A memo for each run, oldest first."""
    stored = records.load(root, HISTORY, _MemosFile)
    return stored.memos if stored else ()


def latest_results(root: Path, tree: str) -> TreeResults:
    """Each test's latest result on a fingerprint, whichever command ran it."""
    return records.load(root, _results_file(tree), TreeResults) or TreeResults()


def flaky_so_far(root: Path) -> set[str]:
    return {test for memo in load_history(root) for test in memo.flaky_tests}


def add_run(root: Path, memo: Memo, tests: Sequence[TestResult], is_whole: bool) -> None:
    """The caller holds the lock. `is_whole` says that every suite ran to its end, unnarrowed."""
    memos = (*load_history(root), memo)[-MAX_RUNS:]
    records.save(root, HISTORY, _MemosFile(memos), indent=False)
    if not tests:
        return
    earlier = latest_results(root, memo.tree)
    latest = {test.id: test for test in (*earlier.tests, *tests)}
    results = TreeResults(tuple(latest.values()), earlier.is_whole or is_whole)
    records.save(root, _results_file(memo.tree), results, indent=False)
    trees = list(dict.fromkeys(each.tree for each in reversed(memos)))[:MAX_TREES_WITH_RESULTS]
    for path in {*(root / RESULTS).glob("*.json")} - {root / _results_file(x) for x in trees}:
        path.unlink(missing_ok=True)


def _results_file(tree: str) -> str:
    return f"{RESULTS}/{tree.removeprefix('sha256:')}.json"
