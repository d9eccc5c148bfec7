"""Running git."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen

from keystone.errors import KeystoneError
from keystone.model.git import REPOSITORY_VARIABLES
from keystone.text.clean import one_line


class GitError(KeystoneError):
    """Git ran and said no."""


def top_level(folder: Path) -> Path | None:
    """The top of the work tree that holds `folder`; None outside one, or without git."""
    top = next((at for at in (folder, *folder.parents) if (at / ".git").exists()), None)
    return top if top and shutil.which("git") and not _is_unseen(top, folder) else None


@cache
def _is_unseen(top: Path, folder: Path) -> bool:
    """Whether the repository ignores all that is in the folder, and so cannot speak for it."""
    if folder == top or not folder.is_dir():
        return False
    try:
        git(folder, "check-ignore", "--quiet", "--no-index", "any-file")  # fails unless ignored
        return not git(folder, "ls-files", "--cached", "--others", "--exclude-standard")
    except GitError:
        return False


def git(
    folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> bytes:
    """What the command prints. Raises `GitError` when it fails."""
    with starting(folder, *args, stdin=stdin, env=env) as answer:
        return answer()


@contextmanager
def starting(
    folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> Iterator[Callable[[], bytes]]:
    """Like `git`, but it runs beside us until we ask for its answer."""
    inherited = {k: v for k, v in os.environ.items() if k not in REPOSITORY_VARIABLES}
    env = {**inherited, "GIT_OPTIONAL_LOCKS": "0", **(env or {})}

    def answer() -> bytes:
        output, errors = process.communicate(stdin)
        if process.returncode:
            verb = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
            said = one_line(errors.decode(errors="replace"), 400)
            raise GitError(f"`git {verb}` failed in {folder}: {said}", "Fix what git reports.")
        return output

    with Popen(
        ["git", *args], cwd=folder, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE
    ) as process:
        try:
            yield answer
        finally:
            process.terminate()  # unless it has ended


def ask(folder: Path, *args: str) -> str | None:
    """A one-line answer, or None when git has none or there is no repository."""
    if top_level(folder) is None:
        return None
    try:
        return os.fsdecode(git(folder, *args)).strip() or None
    except GitError:
        return None


def split_paths(output: bytes) -> list[str]:
    """The entries that a `-z` command printed."""
    return os.fsdecode(output).split("\0")[:-1]


def join_paths(paths: Iterable[str]) -> bytes:
    """Entries for a `-z --stdin` command."""
    return os.fsencode("".join(f"{path}\0" for path in paths))
