"""Code that a run added but git ignores. The branch lacks it, so a pass may not rest on it."""

import shutil
from pathlib import Path

from keystone.agents.loop import checks
from keystone.agents.loop.worktree import repository_of
from keystone.ecosystems.registry import language_of
from keystone.model.loop import Ending, Run, Stop
from keystone.model.verdict import Result
from keystone.project.executor import Progress
from keystone.reports.loop_text import verdict_line
from keystone.store import loop
from keystone.text.clean import listed
from keystone.vcs.branch import ignored_by_rule
from keystone.vcs.files import UNTRACKED_CLUTTER, is_installed, walk


def new_ignored_code(top: Path, run: Run) -> list[str]:
    """Files, and folders that end in a slash."""
    new = set(ignored_by_rule(top)).difference(run.ignored)
    return sorted(entry for entry in new if _holds_code(top / entry))


def without_ignored_code(root: Path, run: Run, passed: Ending, progress: Progress | None) -> Ending:
    """It may just be what a build leaves, so the tests are asked whether they need it."""
    top = repository_of(root)
    if not (entries := new_ignored_code(top, run)):
        return passed
    try:
        loop.set_aside(root, top, entries)
        receipt = checks.measure(root, progress)
    finally:
        bring_back(root)
    if receipt.result is Result.PASS:
        return passed
    detail = f"the pass needs {listed(entries, 5)}, which git ignores. {verdict_line(receipt)}"
    return Ending(Stop.BLOCKED, detail, "Change the ignore rule or use `git add -f`, and commit.")


def bring_back(root: Path) -> None:
    """Also after a kill. What the tests built in the meantime gives way."""
    top = repository_of(root)
    for entry, aside in loop.set_aside_entries(root).items():
        if (top / entry).is_dir() and not (top / entry).is_symlink():
            shutil.rmtree(top / entry)
        (top / entry).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(aside, top / entry)


def _holds_code(path: Path) -> bool:
    if path.name in UNTRACKED_CLUTTER or is_installed(path):
        return False
    return any(map(language_of, walk(path) if path.is_dir() else [path.name]))
