"""Ending a command when Keystone is killed outright, and cannot do so itself.

A shell waits on a pipe that only Keystone holds, and that the system closes when Keystone dies.
It acts at once, so the process id that it was given cannot have passed to someone else.
"""

import fcntl
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from keystone.system.process_tree import GRACE_SECONDS, ProcessTree

# Python is started only when it is needed, so a watchdog costs a command next to nothing.
_SCRIPT = f'read leader && ! read _ && exec "$0" -P -m {__name__} "$leader"'


@contextmanager
def watchdog(lock: Path | None) -> Iterator[Callable[[int], object]]:
    """Gives a function that names the session to watch. The watchdog holds `lock` until it ends."""
    with open(lock or os.devnull, "ab") as file:
        if lock:
            fcntl.flock(file, fcntl.LOCK_EX)
        shell = subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT, sys.executable],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=file,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    with shell:
        pipe = shell.stdin
        assert pipe
        try:
            yield lambda leader: pipe.write(b"%d\n" % leader)
        finally:
            shell.kill()


def wait_for_watchdog(lock: Path) -> None:
    """Returns once the command of a killed Keystone has been ended."""
    with suppress(FileNotFoundError), lock.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)


if __name__ == "__main__":
    processes = ProcessTree(int(sys.argv[1]))
    processes.end()
    processes.wait(GRACE_SECONDS)
