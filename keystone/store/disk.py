"""Writes that survive a crash, and the one lock that orders them."""

import fcntl
import os
from _thread import get_ident
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from keystone.errors import KeystoneError
from keystone.store import layout
from keystone.store.layout import Root

LOCK_TIMEOUT_SECONDS = 120

_TRACK_SETTINGS = """\
# Keystone's records stay on this machine; its config, plan and contract are the team's.
*
!.gitignore
!config.toml
!plan.md
!writing-plan.md
!test_contract.md
!workflow.toml
"""
# Until `init`, nothing of ours should show in `git status`, this file included.
_TRACK_SETTINGS_QUIETLY = _TRACK_SETTINGS.replace("!.gitignore\n", "")
_TRACK_FOLDERS = "!plans/\n!plans/*.md\n!plans/*.json\n!requirements/\n!requirements/*.json\n"

_holders: set[tuple[str, int]] = set()  # each lock that this process holds, and in which thread


@contextmanager
def writing(path: Root) -> Iterator[None]:
    """Turns a full disk or a read-only folder into a clear error."""
    try:
        yield
    except OSError as error:
        cause = f"Cannot write {path}: {error.strerror or error}."
        if isinstance(error, IsADirectoryError):
            raise KeystoneError(cause, "Name a file, or move the folder away.") from error
        raise KeystoneError(cause, "Check free space and permissions, then try again.") from error


def replace_file(path: Root, data: bytes) -> None:
    """A reader sees the old content or the new, and after a crash so does the next command."""
    path = os.path.realpath(path)  # write through a link, rather than over it
    folder, name = os.path.split(path)
    draft = f"{folder}/.{name}.{os.urandom(4).hex()}.tmp"
    with writing(path):
        os.makedirs(folder, exist_ok=True)
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    os.chmod(draft, os.stat(path).st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, path)
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise
        _sync_folder(folder)


def append_lines(path: Root, lines: bytes) -> None:
    """Appends whole lines. A torn last line is closed first, so that it spoils only itself."""
    with writing(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "a+b") as file:
            size = file.tell()
            torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write(b"\n" * torn + lines)
            file.flush()
            os.fsync(file.fileno())


def make_home(root: Root, *, shared: bool = False) -> None:
    """Creates `.keystone/` and its ignore file, which git sees only when it is `shared`."""
    path = f"{root}/{layout.GITIGNORE}"
    wanted = _TRACK_SETTINGS if shared else _TRACK_SETTINGS_QUIETLY
    quiet = (_TRACK_SETTINGS_QUIETLY, _TRACK_SETTINGS_QUIETLY + _TRACK_FOLDERS)
    if not os.path.exists(path) or (shared and _content(path) in quiet):
        replace_file(path, (wanted + _TRACK_FOLDERS).encode())


def track_team_folders(root: Root) -> None:
    """An ignore file from the first release hides them. Each branch adds the same lines to it."""
    make_home(root)
    path = f"{root}/{layout.GITIGNORE}"
    if "plans/" not in _content(path):
        append_lines(path, _TRACK_FOLDERS.encode())


def is_locked_here(root: Root) -> bool:
    return (os.fspath(root), get_ident()) in _holders


@contextmanager
def locked(root: Root) -> Iterator[None]:
    """Held around each change of state, block or telemetry; never while a project command runs."""
    make_home(root)
    path = f"{root}/{layout.LOCK}"
    with ExitStack() as held:
        with writing(path):
            # Importing filelock costs more than a whole write, so it is loaded only to wait.
            if not _take_if_free(held.enter_context(open(path, "ab")).fileno()):
                _wait_for(path, held)
        _holders.add(holder := (os.fspath(root), get_ident()))
        held.callback(_holders.discard, holder)
        yield


def _take_if_free(descriptor: int) -> bool:
    """The same `flock` that filelock takes. Closing the file, or dying, releases it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _wait_for(path: str, held: ExitStack) -> None:
    from filelock import FileLock, Timeout

    try:
        held.enter_context(FileLock(path, timeout=LOCK_TIMEOUT_SECONDS, fallback_to_soft=False))
    except Timeout as error:
        cause = f"Another process has held {layout.LOCK} for {LOCK_TIMEOUT_SECONDS} seconds."
        raise KeystoneError(cause, "Let it finish or end it; don't delete the file.") from error


def _content(path: str) -> str:
    with open(path, "rb") as file:
        return file.read().decode(errors="replace")


def _sync_folder(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some file systems cannot, and the rename has happened
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
