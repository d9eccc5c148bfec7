"""Ending a command together with everything that it started."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

GRACE_SECONDS = 2.0  # between asking processes to end and killing them
POLL_SECONDS = 0.02


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    session: int


class Family:
    """A session's leader and its descendants, those in process groups of their own included."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._groups = {leader}

    def is_running(self) -> bool:
        self._groups = self._live_groups()
        return bool(self._groups)

    def wait(self, seconds: float) -> bool:
        """Whether all had ended in time."""
        deadline = time.monotonic() + seconds
        while self.is_running():
            if time.monotonic() >= deadline:
                return False
            time.sleep(POLL_SECONDS)
        return True

    def end(self) -> None:
        """Terminate, then kill. A second interrupt cuts the wait short."""
        try:
            if self.is_running():
                self._signal(signal.SIGTERM)
                self.wait(GRACE_SECONDS)
        finally:
            self._signal(signal.SIGKILL)

    def _signal(self, number: signal.Signals) -> None:
        for group in self._groups:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, number)

    def _live_groups(self) -> set[int]:
        table = live_processes()
        members = {p for p in table if p.session == self._leader or p.group in self._groups}
        newest = members
        while newest:
            parents = {process.pid for process in newest}
            newest = {process for process in table if process.parent in parents} - members
            members |= newest
        return {process.group for process in members}


@contextmanager
def lifeline(group: int) -> Iterator[None]:
    """Ends the group if we are killed outright, when none of our own code gets to run.

    A shell waits on a pipe that only we hold. The system closes the pipe when we die.
    """
    script = (
        f"read _ || {{ kill -TERM -{group} && sleep {GRACE_SECONDS:.0f} && kill -KILL -{group}; }}"
    )
    with subprocess.Popen(
        ["/bin/sh", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


def live_processes() -> list[Process]:
    return _from_proc() if os.path.exists("/proc/self/stat") else _from_ps()


def _from_proc() -> list[Process]:
    table = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        # A process may end meanwhile.
        with suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb", buffering=0) as stat:
            state, parent, group, session, _ = stat.read().rpartition(b")")[2].split(maxsplit=4)
            if state != b"Z":
                table.append(Process(int(pid), int(parent), int(group), int(session)))
    return table


def _from_ps() -> list[Process]:
    """For systems without /proc. Their `ps` gives no session id, so the group stands in."""
    listing = subprocess.check_output(["/bin/ps", "-A", "-o", "pid=,ppid=,pgid=,stat="], text=True)
    return [
        Process(int(pid), int(parent), int(group), int(group))
        for pid, parent, group, state in map(str.split, listing.splitlines())
        if not state.startswith("Z")
    ]
