"""Which workers are alive. No two clocks are compared: a worker counts, and others watch it."""

import os
import socket
import time
from dataclasses import dataclass, field

import sqlalchemy as sa

from keystone.fleet.context import Fleet
from keystone.fleet.database import JOBS, WORKERS
from keystone.fleet.queue import Queue
from keystone.fleet.worktrees import try_lock
from keystone.model.fleet import JobStatus


@dataclass
class Watch:
    """When each worker's count was first seen at its present value."""

    seen: dict[str, tuple[int, float]] = field(default_factory=dict)

    def silent(self, workers: dict[str, tuple[int, float]], now: float) -> set[str]:
        """Takes each worker's count and lease."""
        self.seen = {
            name: self.seen[name] if self.seen.get(name, (None,))[0] == beats else (beats, now)
            for name, (beats, _) in workers.items()
        }
        return {name for name, (_, lease) in workers.items() if now - self.seen[name][1] >= lease}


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

    def forget(self) -> None:
        """While the database was away, nobody could renew."""
        self._watch = Watch()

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
