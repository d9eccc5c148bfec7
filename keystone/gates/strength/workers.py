"""Scratch copies that run evidence side by side, one run at a time in each."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Event

import psutil
from msgspec import Struct

from keystone.evidence.strength.claims import Attempt, Claim
from keystone.gates.strength.attempt import Evidence, Limits, attempt
from keystone.project.copies import Copy, runnable_copy
from keystone.project.overlays import add_ignored_folders, overlaid, silence_linters
from keystone.project.scratch import Overlay
from keystone.vcs.git import top_level

# A mutant counts as endless after this many times the control run's time, and these seconds.
SLOWDOWN, SPARE_SECONDS = 3, 5
LEAST_MEMORY_BYTES = 2 * 1024**3


class Setup(Struct, frozen=True):
    copies: int = 1
    ignored_folders: bool = False  # the copies get those too
    whole_suite: bool = False


class Workers:
    def __init__(self, evidence: Evidence, setup: Setup, copies: Sequence[Copy]) -> None:
        self.setup = setup
        self._evidence = evidence
        self._seconds = float("inf")
        share = max(psutil.virtual_memory().total // (len(copies) + 1), LEAST_MEMORY_BYTES)
        self._memory = None if setup.whole_suite else share
        self._free: SimpleQueue[Copy] = SimpleQueue()
        for copy in copies:
            self._free.put(copy)

    def control(self, claims: Sequence[Claim], log: Path) -> list[Attempt | None]:
        """With nothing broken, in all copies at once, so that a clash over a port shows here."""
        logs = [log, *[None] * (self.setup.copies - 1)]
        attempts = list(self._each([partial(self._run, dict, claims, each) for each in logs]))
        times = [process.duration for each in attempts if each for process in each.processes]
        self._seconds = SLOWDOWN * max(times, default=0) + SPARE_SECONDS
        return attempts

    def attempts(
        self, overlays: Sequence[Callable[[], Overlay]], claims: Sequence[Claim]
    ) -> Generator[Attempt | None, None, None]:
        """In order; None where the budget ran out. To close it ends the runs that are left."""
        return self._each([partial(self._run, overlay, claims, None) for overlay in overlays])

    def _each(
        self, jobs: Sequence[Callable[[Event], Attempt | None]]
    ) -> Generator[Attempt | None, None, None]:
        stop = Event()
        with ThreadPoolExecutor(self.setup.copies) as pool:
            try:
                yield from pool.map(lambda job: job(stop), jobs)
            finally:
                stop.set()

    def _run(
        self, overlay: Callable[[], Overlay], claims: Sequence[Claim], log: Path | None, stop: Event
    ) -> Attempt | None:
        def tick(_line: str) -> None:
            if stop.is_set():  # signals reach only the main thread
                raise CancelledError

        if stop.is_set() or time.monotonic() >= self._evidence.deadline:
            return None
        copy = self._free.get()
        try:
            limits = Limits(self._seconds, self._memory, log or Path(f"{copy.top}.log"), tick)
            with overlaid(copy, overlay()):
                return attempt(self._evidence, copy, claims, limits)
        finally:
            self._free.put(copy)


@contextmanager
def workers_for(evidence: Evidence, setup: Setup) -> Iterator[Workers]:
    root, suites = evidence.root, [suite for suite, _ in evidence.suites]
    with ExitStack() as stack:
        copies = [stack.enter_context(runnable_copy(root, suites, {})) for _ in range(setup.copies)]
        for copy in copies:
            silence_linters(copy, suites)
            if setup.ignored_folders:
                add_ignored_folders(copy, top_level(root) or root)
        yield Workers(evidence, setup, copies)
