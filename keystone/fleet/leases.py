"""Which workers are alive. No two clocks are compared: a worker counts, and others watch it."""

import os
import socket
import time

import sqlalchemy as sa

from keystone.fleet.context import Fleet
from keystone.fleet.database import JOBS, WORKERS
from keystone.fleet.queue import Queue
from keystone.fleet.worktrees import try_lock
from keystone.model.fleet import JobStatus

_LONGEST_GAP = 2.0  # seconds


class Watch:
    """How long each worker's count has stood still. A long gap between two looks counts little,
    since the database may have been away, and then nobody could count."""

    def __init__(self) -> None:
        self._still: dict[tuple[str, int], float] = {}
        self._last = 0.0

    def silent(self, workers: dict[str, tuple[int, float]], now: float) -> set[str]:
        """Takes each worker's count and lease."""
        gap, self._last = min(now - self._last, _LONGEST_GAP), now
        counts = ((name, beats) for name, (beats, _) in workers.items())
        self._still = {each: self._still.get(each, -gap) + gap for each in counts}
        return {name for (name, _), seconds in self._still.items() if seconds >= workers[name][1]}


class Lease:
    def __init__(self, fleet: Fleet, queue: Queue, seconds: float) -> None:
        self.worker = f"{socket.gethostname().partition('.')[0]}-{os.urandom(3).hex()}"
        self._fleet, self._queue, self._seconds = fleet, queue, seconds
        self._watch = Watch()
        self._held = try_lock(fleet.home / f"{self.worker}.worker")

    def renew(self, db: sa.Connection) -> None:
        mine = WORKERS.update().where(WORKERS.c.id == self.worker)
        if not db.execute(mine.values(beats=WORKERS.c.beats + 1)).rowcount:
            db.execute(WORKERS.insert(), {"id": self.worker, "beats": 0, "lease": self._seconds})

    def give_up(self, db: sa.Connection) -> None:
        db.execute(WORKERS.update().where(WORKERS.c.id == self.worker).values(lease=0))

    def take_over_unlisted(self) -> None:
        """From a worker that lost its lease, woke, took a job, and died before it could renew."""
        holders = self._queue.holders()
        with self._fleet.database.transaction() as db:
            listed = set(db.scalars(sa.select(WORKERS.c.id)))
        self._take_over(holders - listed)

    def take_over_silent(self) -> set[str]:
        with self._fleet.database.transaction() as db:
            rows = db.execute(WORKERS.select().where(WORKERS.c.id != self.worker))
            others = {row.id: (row.beats, row.lease) for row in rows}
        gone = self._watch.silent(others, time.monotonic()) | set(filter(self._died_here, others))
        self._take_over(gone)
        return {name for name in gone if others[name][1]}

    def _died_here(self, worker: str) -> bool:
        """Then there is no need to wait for its lease."""
        path = self._fleet.home / f"{worker}.worker"
        lock = try_lock(path) if path.exists() else None
        if lock:
            path.unlink(missing_ok=True)
            lock.release()
        return lock is not None

    def _take_over(self, workers: set[str]) -> None:
        """In this order, so that it is all done again if we die half way."""
        if not workers:
            return
        held = JOBS.update().where(JOBS.c.worker.in_(workers), JOBS.c.claim.is_not(None))
        with self._fleet.database.transaction() as db:
            db.execute(held.values(status=JobStatus.QUEUED, claim=None, worker=None))
        self._queue.take_over(workers)
        with self._fleet.database.transaction() as db:
            db.execute(WORKERS.delete().where(WORKERS.c.id.in_(workers)))
