"""Finding the report files that this run wrote. They are the user's, so we only read them."""

import glob
import os
from pathlib import Path

from msgspec import Struct

from keystone.ecosystems.running.protocol import Launch
from keystone.text.files import lenient_text

SECOND_NS = 1_000_000_000
HEAD_BYTES = 8192


class BadReportError(Exception):
    """A file that is cut short or is not in its format. The text completes "FILE ..."."""


class Matches(Struct, frozen=True):
    """What one pattern matched: the files from this run, or why there are none."""

    fresh: tuple[Path, ...] = ()
    problem: str = ""


def find_fresh(launch: Launch, pattern: str, started_ns: int) -> Matches:
    """Older files beside fresh ones are passed over: tools leave those of deleted tests behind."""
    names = sorted(glob.glob(pattern, root_dir=launch.folder, recursive=True, include_hidden=True))
    files = [path for name in names if (path := launch.folder / name).is_file()]
    if not files:
        return Matches(problem=f"the run wrote no {pattern}")
    if fresh := tuple(path for path in files if is_fresh(path, started_ns)):
        return Matches(fresh)
    return Matches(problem=f"{pattern} is left from an earlier run")


def is_fresh(path: Path, started_ns: int) -> bool:
    written = path.stat().st_mtime_ns
    if written % SECOND_NS == 0:  # a file system that keeps whole seconds
        started_ns -= started_ns % SECOND_NS
    return written >= started_ns


def head_of(path: Path) -> str:
    """The start of a file, which is enough to tell its format."""
    with path.open("rb") as file:
        head = lenient_text(file.read(HEAD_BYTES)).strip()
    if not head:
        raise BadReportError("is empty")
    return head


def explain(launch: Launch, path: Path, error: BadReportError | OSError) -> str:
    cause = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else error
    return f"{os.path.relpath(path, launch.root)} {cause}"
