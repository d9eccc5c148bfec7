"""The files that a session has edited since it last had nothing to answer for."""

import os
from collections.abc import Sequence
from pathlib import Path

from keystone.agents.hooks.authorship import own_changes
from keystone.agents.hooks.session import CLEAN, Note, Session
from keystone.store.products import load_products
from keystone.vcs.changes import changed_files
from keystone.vcs.history import head


def note_clean(session: Session, root: Path) -> None:
    """The files that differ from HEAD are noted, since putting one back is an edit too."""
    commit = head(root)
    session.add(
        CLEAN, str(root), commit=commit, names=changed_files(root, commit) if commit else []
    )


def edited_files(session: Session, root: Path, clean: Note, notes: Sequence[Note]) -> list[str]:
    changed = {*changed_files(root, clean.commit), *clean.names} - load_products(root).keys()
    times = {str(root / path): _changed_at(root / path) for path in sorted(changed)}
    others = [[x for x in each if x.is_about(str(root))] for each in session.others(clean.time)]
    return [os.path.relpath(path, root) for path in own_changes(times, notes, others)]


def _changed_at(path: Path) -> int:
    """A deleted file left its mark on the nearest folder that is still there."""
    return next(each for each in (path, *path.parents) if os.path.lexists(each)).lstat().st_ctime_ns
