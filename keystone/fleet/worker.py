"""`fleet work`: filling this machine's slots from the queue, and keeping its lease."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa
from msgspec import Struct

from keystone.agents.loop.agent import check_agent
from keystone.agents.loop.starting import Options
from keystone.errors import KeystoneError, RefusedError
from keystone.fleet import jobs, records
from keystone.fleet.attempt import Attempt, Shared
from keystone.fleet.context import Fleet
from keystone.fleet.database import JOBS, URL_VARIABLE, DatabaseError
from keystone.fleet.leases import Lease
from keystone.fleet.queue import Queue, Step
from keystone.fleet.slots import Slots
from keystone.fleet.worktrees import remove_closed, try_lock
from keystone.model.fleet import ACTIVE

_LONGEST_TICK = 1.0  # seconds
_TIDY_SECONDS = 10
_MOST_AGENT_FAILURES = 3  # a mistyped command or a spent account must not block the whole queue
_STOP_SECONDS = 45  # for the steps under way to end their agents and save


class Shift(Struct, frozen=True):
    options: Options
    slots: int
    lease: float
    until_idle: bool


class Worker:
    def __init__(self, fleet: Fleet, shift: Shift, say: Callable[[str], None]) -> None:
        check_agent(fleet.root, shift.options.agent or "")
        fleet.remote.tips("HEAD")
        fleet.create()
        self._alone = None if fleet.database.is_shared else try_lock(fleet.home / "sqlite.lock")
        if not (self._alone or fleet.database.is_shared):
            fix = f"Give that one more `--slots`, or share a Postgres database in {URL_VARIABLE}."
            raise RefusedError("Another worker is at work here, and SQLite serves only one.", fix)
        self._fleet, self._shift, self._say = fleet, shift, say
        self._queue = Queue(fleet.database)
        self._lease = Lease(fleet, self._queue, shift.lease)
        self._stopping = threading.Event()
        self._shared = Shared(
            fleet, self._queue, self._lease.worker, shift.options, say, self._stopping
        )
        self._slots = Slots(shift.slots, self._stopping)
        self._attempts: set[Attempt] = set()
        self._agent_failures: list[str] = []  # of the latest jobs in a row
        self.reserve, self.wait_for_room = self._slots.reserve, self._slots.wait_for_room

    def work(self) -> None:
        with self._fleet.database.transaction() as db:
            self._lease.renew(db)
        try:
            self._queue.serve(self._lease.worker, self)
            self._lease.take_over_unlisted()
            self._say(f"worker {self._lease.worker} is at work")
            self._keep_watch()
        finally:
            self._stop()

    @contextmanager
    def attempt(self, job: str, number: int) -> Iterator[Step]:
        """The steps of one workflow. Those that were recorded earlier are not called again."""
        attempt: Attempt | None = None
        has_slot = False

        def step() -> dict[str, object]:
            nonlocal attempt, has_slot
            has_slot = has_slot or self._slots.enter(job, number)
            if not has_slot or (attempt is None and self._stopping.is_set()):
                wanted = {"attempt": number, "status": ACTIVE}
                self._shared.stored(lambda db: self._queue.put(db, job, wanted))
                return {"more": False}
            attempt = attempt or Attempt.claiming(self._shared, job, number)
            if attempt is None:
                return {"more": False}
            self._attempts.add(attempt)
            goes_on = attempt.step()
            done = {"more": True, "stage": attempt.job.stage, "commit": attempt.job.commit}
            if not goes_on:  # the next step claims the job again, if it is still this workflow's
                self._let_go(attempt)
                attempt = None
            return done

        try:
            yield step
        finally:
            if attempt:
                self._let_go(attempt)
            if has_slot:
                self._slots.leave()

    def _let_go(self, attempt: Attempt) -> None:
        self._attempts.discard(attempt)
        attempt.close()
        if (run := attempt.run) and run.ending:
            failures = [*self._agent_failures, run.ending.detail]
            self._agent_failures = failures if run.agent_failures else []
        with suppress(KeystoneError, OSError):  # the next command does it
            with self._fleet.database.transaction() as db:
                job = jobs.get(db, attempt.job.id)
            records.collect(self._fleet, [job])
            remove_closed(self._fleet)

    def _keep_watch(self) -> None:
        deadline, next_tidy, is_away = self._shift.options.deadline(), 0.0, False
        while time.time() < deadline:
            if len(failures := self._agent_failures) >= _MOST_AGENT_FAILURES:
                cause = f"The agent failed on {len(failures)} jobs in a row: {failures[-1]}"
                raise KeystoneError(
                    cause, "Check `--agent`, then `keystone fleet retry` those jobs."
                )
            try:
                if not self._tick() and self._shift.until_idle:
                    return
                if time.monotonic() > next_tidy:
                    next_tidy = time.monotonic() + _TIDY_SECONDS
                    remove_closed(self._fleet)
                is_away = False
            except DatabaseError as error:
                if not is_away:
                    self._say(f"waiting for the database. {error.cause}")
                is_away = True
            time.sleep(min(self._shift.lease / 5, _LONGEST_TICK))
        self._say(f"the {self._shift.options.max_hours:g} hours are over")

    def _tick(self) -> bool:
        """Says whether any job can go on."""
        attempts = list(self._attempts)
        mine = sa.select(JOBS.c.claim).where(JOBS.c.id.in_([each.job.id for each in attempts]))
        with self._fleet.database.transaction() as db:
            self._lease.renew(db)
            claims, is_busy = set(db.scalars(mine)), jobs.can_go_on(db)
        for attempt in attempts:
            if attempt.claim not in claims:  # cancelled, or taken over
                attempt.interrupted.set()
        for worker in self._lease.take_over_silent():
            self._say(f"worker {worker} is gone; its jobs are taken over")
        return is_busy or self._slots.is_busy()

    def _stop(self) -> None:
        """Jobs are handed back. One that cannot be is taken over, as after a kill."""
        self._stopping.set()
        for attempt in list(self._attempts):
            attempt.interrupted.set()
        self._slots.wait_until_empty(_STOP_SECONDS)
        self._queue.stop()
        with suppress(DatabaseError), self._fleet.database.transaction() as db:
            self._lease.give_up(db)
