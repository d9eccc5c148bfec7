"""Looking for processes that should have ended."""

from contextlib import suppress

import psutil


def still_running(pid_file):
    """The ids in the file whose processes are alive."""
    alive = set()
    for pid in map(int, pid_file.read_text().split()):
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                alive.add(pid)
    return alive
