"""Reading and writing jobs and their files. Each function works inside the caller's transaction."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from msgspec.structs import asdict, fields

from keystone.errors import KeystoneError
from keystone.fleet.database import FILES, JOBS
from keystone.model.events import Event
from keystone.model.fleet import ACTIVE, Job, JobStatus
from keystone.store import telemetry
from keystone.text.clean import listed

Files = Mapping[str, bytes]  # by path from the project's root

_COLUMNS = [JOBS.c[field.name] for field in fields(Job)]


class Kind(StrEnum):
    PLAN = "plan"  # as it stood in the checkout that added the job
    SETTINGS = "settings"  # likewise
    RECORD = "record"  # what Keystone wrote in the job's worktree
    EVENT = "event"  # one line of telemetry about the job itself


def select(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Job]:
    query = sa.select(*_COLUMNS).where(*conditions).order_by(JOBS.c.number)
    return [Job(*row) for row in db.execute(query).all()]


def get(db: sa.Connection, job: str) -> Job:
    return select(db, JOBS.c.id == job)[0]


def find(jobs: Sequence[Job], name: str) -> Job:
    """By its id, its branch, the start of its id, or its plan."""
    named = [job for job in jobs if name in (job.id, job.branch)]
    named = named or [job for job in jobs if name in (job.plan, job.id.rpartition("-")[0])]
    named = named or [job for job in jobs if name and job.id.startswith(name)]
    if len(named) == 1:
        return named[0]
    if named:
        raise KeystoneError(
            f"{name} could be {listed([x.id for x in named])}.", "Give the job's id."
        )
    raise KeystoneError(f"There is no job {name}.", "`keystone fleet status` lists them.")


def insert(db: sa.Connection, job: Job) -> None:
    db.execute(JOBS.insert(), {k: v for k, v in asdict(job).items() if k != "number"})


def update(db: sa.Connection, job: str, only_if: Mapping[str, object], **values: Any) -> Job | None:
    """The job as it then is; None unless it met `only_if`, where a tuple means any one of them."""
    conditions = (
        JOBS.c[name].in_(wanted) if isinstance(wanted, tuple) else JOBS.c[name] == wanted
        for name, wanted in {"id": job, **only_if}.items()
    )
    query = JOBS.update().where(*conditions).values(values or {"id": job})
    row = db.execute(query.returning(*_COLUMNS)).first()
    return Job(*row) if row else None


def lock(db: sa.Connection, job: str) -> Job:
    """Nobody else changes it until the transaction ends."""
    locked = update(db, job, {})
    assert locked
    return locked


def can_go_on(db: sa.Connection) -> bool:
    """Whether any job is in the queue or with a worker."""
    query = sa.select(JOBS.c.id).where(JOBS.c.status.in_(ACTIVE), JOBS.c.base.is_not(None))
    return db.execute(query.limit(1)).first() is not None


def read_files(db: sa.Connection, job: str, *kinds: Kind) -> dict[str, bytes]:
    query = sa.select(FILES.c.path, FILES.c.content).where(
        FILES.c.job == job, FILES.c.kind.in_(kinds)
    )
    return {path: content.encode("latin-1") for path, content in db.execute(query)}


def write_files(db: sa.Connection, job: str, kind: Kind, files: Files) -> None:
    if files:
        drop_files(db, job, kind, files)
        rows = [
            {"job": job, "kind": kind, "path": path, "content": content.decode("latin-1")}
            for path, content in files.items()
        ]
        db.execute(FILES.insert(), rows)


def drop_files(db: sa.Connection, job: str, kind: Kind, paths: Collection[str]) -> None:
    if paths:
        named = FILES.c.path.in_(list(paths))
        db.execute(FILES.delete().where(FILES.c.job == job, FILES.c.kind == kind, named))


def add_event(db: sa.Connection, job: str, event: Event) -> None:
    path = f"{telemetry.new_id()}/{event.ts[:7]}.jsonl"
    write_files(db, job, Kind.EVENT, {path: telemetry.line_of(asdict(event))})
    mark_changed(db, job)


def mark_changed(db: sa.Connection, job: str) -> None:
    update(db, job, {}, revision=JOBS.c.revision + 1)


def end(
    db: sa.Connection, job: str, only_if: Mapping[str, object], status: JobStatus, **values: Any
) -> Job | None:
    """Gives the job an outcome, and records that for the retro."""
    seconds = values.pop("seconds", None)
    ended = update(db, job, only_if, status=status, claim=None, **{"fix": "", **values})
    if ended:
        facts = {"job_stage": ended.stage, "job_steps": ended.steps, "job_seconds": seconds}
        event = Event("fleet", telemetry.now(), f"job-{status}", note=job, **facts)
        add_event(db, job, event)
    return ended
