"""Taking up a step after Keystone was killed in it.

Since the kill a person may have worked in the tree, and nothing tells their code from the agent's.
So all code and commits are kept. A protected file is put back only if it has not been touched
since Keystone was last seen alive.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from keystone.agents.loop.step import ActiveStep
from keystone.errors import KeystoneError
from keystone.model.loop import Files
from keystone.project.project import open_project
from keystone.store import layout, loop
from keystone.store.state import read_values, to_json
from keystone.store.state_keys import KEYS
from keystone.vcs.branch import env_files
from keystone.vcs.fingerprint import stamp

_MARK_SECONDS = 0.5
_DYING_SECONDS = 2  # for the agent's last writes, between the last mark and its end


@contextmanager
def marking_alive(root: Path) -> Iterator[None]:
    def keep_marking() -> None:
        while not over.wait(_MARK_SECONDS):
            loop.mark_alive(root)

    over = threading.Event()
    thread = threading.Thread(target=keep_marking, daemon=True)
    loop.mark_alive(root)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def with_later_edits(step: ActiveStep) -> ActiveStep:
    """The step as if what a person has changed since the kill had stood before it."""
    root, top, before = step.root, step.branch.top, step.before
    since = loop.last_alive(root) + _DYING_SECONDS

    def is_later(path: Path) -> bool:
        return path.is_file() and path.stat().st_mtime > since

    def updated(files: Files, *more: str | None) -> Files:
        paths = filter(None, (*files, *more))
        return files | loop.copy_files(root, *(path for path in paths if is_later(root / path)))

    their_env = [path for path in env_files(top) if is_later(top / path)]
    if step.private.is_there():
        step.private.store(top, their_env)
    contract = None
    with suppress(KeystoneError):
        contract = open_project(root).contract
    before = replace(
        before,
        env_stamps=before.env_stamps | {path: stamp(top / path) for path in their_env},
        records=updated(_with_own_keys(root, before.records)),
        settings=updated(before.settings),
        documents=updated(before.documents, contract),
    )
    return replace(step, before=before, was_killed=True)


def _with_own_keys(root: Path, records: Files) -> Files:
    """State keys that no stage writes decide nothing, so they stay, whoever set them."""
    with suppress(KeystoneError, ValueError):
        earlier = json.loads((records.get(layout.STATE) or "").encode("latin-1"))
        own = {k: v for k, v in read_values(root).items() if k not in KEYS or k == "risk_level"}
        state = f"{to_json(earlier | own)}\n".encode().decode("latin-1")
        return records | {layout.STATE: state}
    return records
