"""Ending a command together with everything that it started."""

import os
import signal
import time
from contextlib import suppress
from importlib import import_module

GRACE_SECONDS = 2.0  # between asking processes to end and killing them
POLL_SECONDS = 0.02


class ProcessTree:
    """A session's leader and its descendants, those in process groups of their own included."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._groups = {leader}
        import_module("psutil")  # now, while the command runs, it delays nobody

    def is_running(self) -> bool:
        try:
            self._groups = self._live_groups()
        except OSError:  # a sandbox may hide the list of processes, and still let us signal ours
            self._signal(0)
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

    def _signal(self, number: int) -> None:
        for group in tuple(self._groups):
            try:
                os.killpg(group, number)
            except (ProcessLookupError, PermissionError):
                self._groups.discard(group)

    def _live_groups(self) -> set[int]:
        import psutil

        members: set[psutil.Process] = set()
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):  # it ended meanwhile, or is not ours
                is_ours = os.getsid(pid) == self._leader or os.getpgid(pid) in self._groups
                if is_ours and (process := psutil.Process(pid)) not in members:
                    members.add(process)
                    members.update(process.children(recursive=True))
        groups = set()
        for process in members:
            with suppress(OSError, psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    groups.add(os.getpgid(process.pid))
        return groups
