"""Code that an agent wrote at test-first, before it was due.

The tests are judged without it. So code that is right already is not thrown away, and code that
was broken on purpose cannot make an empty test look red.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from keystone.agents.loop.step import ActiveStep
from keystone.ecosystems.registry import language_of
from keystone.ecosystems.sources.read import is_test_file
from keystone.ecosystems.sources.settings.read import may_hold_settings
from keystone.evidence.areas import first_critical
from keystone.evidence.rollback import is_in_test_folder, without_change
from keystone.project.scratch import Overlay
from keystone.store import disk
from keystone.vcs.history import files_at, read_blobs


def without_early_code(step: ActiveStep, commit: str) -> Overlay:
    """Each file of code that the run has changed by `commit`, as it was at the start."""
    top, start = step.branch.top, step.run.rows[0].commit
    then, now = files_at(top, start), files_at(top, commit)
    changed = {path for path, _ in then.items() ^ now.items()} - step.worktree().documents
    paths = [path for path in changed if _is_code(path) and _can_swap(top / path, path in now)]
    old, new = read_blobs(top, start, paths), read_blobs(top, commit, paths)
    return {path: without_change(path, old.get(path), new.get(path), then) for path in paths}


@contextmanager
def code_set_aside(step: ActiveStep, overlay: Overlay) -> Iterator[None]:
    """The work is committed first, so that the branch's history has it if we are killed."""
    top, tip = step.branch.top, step.commit()
    try:
        for path, content in overlay.items():
            if content is None:
                (top / path).unlink()
            else:
                disk.replace_file(top / path, content)
        yield
    finally:
        step.branch.commit(overlay, "Set the code aside, to see its tests fail")
        step.branch.go_back(tip)


def _is_code(path: str) -> bool:
    """Manifests and configuration stay, since the tests may need them to run at all."""
    if is_test_file(path) or is_in_test_folder(path) or may_hold_settings(path):
        return False
    return language_of(path) is not None or not first_critical([path], ())


def _can_swap(file: Path, is_committed: bool) -> bool:
    """Writing it touches nothing that git could not put back."""
    is_blocked = any(folder.is_file() for folder in file.parents)
    return file.exists() == is_committed and file.resolve() == file and not is_blocked
