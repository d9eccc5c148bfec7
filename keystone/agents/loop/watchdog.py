"""Ending the agent when Keystone is killed outright, and cannot do so itself.

A small process waits on a pipe from Keystone. If the pipe closes without a word, Keystone died.
It acts at once, so the process id that it was given cannot have passed to someone else.

Every command has a lifeline, but that ends one process group. An agent starts its tools in groups
of their own, and a resumed run has to know that none of them still writes.
"""

import fcntl
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from keystone.system.process_tree import Family

_START_SECONDS = 0.5  # for an agent's shell that has not written its id yet


@contextmanager
def watching(pid_file: Path) -> Iterator[None]:
    """Watches the session whose leader writes its id to `pid_file`."""
    with pid_file.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # the watchdog inherits this, and holds it until it ends
        watchdog = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, pid_file],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[file.fileno()],
            start_new_session=True,
        )
    try:
        yield
    finally:
        watchdog.communicate(b"dismissed")


def wait_for_watchdog(pid_file: Path) -> None:
    """Returns once the agent of a killed run has been ended."""
    with suppress(FileNotFoundError), pid_file.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)


def _watch(pid_file: Path) -> None:
    if sys.stdin.buffer.read():
        return
    if not pid_file.read_bytes():
        time.sleep(_START_SECONDS)
    if leader := pid_file.read_bytes():
        Family(int(leader)).end()


if __name__ == "__main__":
    _watch(Path(sys.argv[1]))
