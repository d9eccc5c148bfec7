"""The queue, and a job as a durable workflow. All that Keystone asks of DBOS is here.

DBOS keeps one limit on concurrency for all of a queue's workers, but each of ours has its own
number of slots. So a worker takes one `admit` at a time. That starts the job, and ends only when
the worker has room for another.

The names of the workflows and their steps, and `_VERSION`, are a stored format.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, SetWorkflowID

from keystone.fleet import jobs
from keystone.fleet.database import JOBS, Database
from keystone.model.fleet import Job, JobStatus

_NAME = "keystone"
_VERSION = "1"  # else DBOS hashes the source, and an upgrade would strand every open job
_QUEUE = "keystone-jobs"
_POLL_SECONDS = 0.25

Step = Callable[[], dict[str, object]]  # what it did, and whether there is `more` to do


class Runner(Protocol):
    def reserve(self, job: str, attempt: int) -> None: ...
    def wait_for_room(self) -> None: ...
    def attempt(self, job: str, attempt: int) -> AbstractContextManager[Step]: ...


class Queue:
    def __init__(self, database: Database) -> None:
        self._database = database
        _quiet()
        with database.explaining():
            DBOS.migrate(self._url())
            self._client = DBOSClient(
                system_database_engine=database.engine,
                serializer=DBOSPortableJSONSerializer(),
                application_name=_NAME,
                retry_connection_errors=False,
            )

    def put(
        self, db: sa.Connection, job: str, only_if: Mapping[str, object], **values: Any
    ) -> Job | None:
        """Queues a new attempt, in the caller's transaction. An earlier one is then over."""
        queued = {
            "status": JobStatus.QUEUED,
            "claim": None,
            "worker": None,
            "detail": "",
            "fix": "",
        }
        put = jobs.update(db, job, only_if, attempt=JOBS.c.attempt + 1, **queued | values)
        if put and put.base:
            options: EnqueueOptions = {
                "queue_name": _QUEUE,
                "workflow_name": "admit",
                "workflow_id": f"{job}/{put.attempt}/admit",
                "app_version": _VERSION,
                "priority": put.number or 1,  # a job that is handed back keeps its place
            }
            self._client.enqueue_in_transaction(db, options, job, put.attempt)
        return put

    def serve(self, worker: str, runner: Runner) -> None:
        """Starts taking jobs, in threads."""

        @DBOS.workflow(name="job", max_recovery_attempts=None)
        def work_on(job: str, attempt: int) -> None:
            with runner.attempt(job, attempt) as step:
                while DBOS.run_step({"name": "step"}, step)["more"]:
                    pass

        @DBOS.workflow(name="admit", max_recovery_attempts=None)
        def admit(job: str, attempt: int) -> None:
            DBOS.run_step({"name": "reserve"}, runner.reserve, job, attempt)
            with SetWorkflowID(f"{job}/{attempt}"):
                DBOS.start_workflow(work_on, job, attempt)
            DBOS.run_step({"name": "wait"}, runner.wait_for_room)

        DBOS(
            config={
                "name": _NAME,
                "application_version": _VERSION,
                "executor_id": worker,
                "system_database_url": self._url(),
                "system_database_engine": self._database.engine,
                "serializer": DBOSPortableJSONSerializer(),
                "use_listen_notify": False,
                "run_migrations": False,
                "log_level": "CRITICAL",
            }
        )
        with self._database.explaining():
            DBOS.launch()
            DBOS.register_queue(_QUEUE, worker_concurrency=1, polling_interval_sec=_POLL_SECONDS)

    def holders(self) -> set[str]:
        """The workers that have a workflow under way."""
        with self._database.explaining():
            pending = self._client.list_workflows(
                status="PENDING", load_input=False, load_output=False
            )
        return {each.executor_id for each in pending if each.executor_id}

    def take_over(self, workers: Collection[str]) -> None:
        """Their workflows go on elsewhere, from the step that was under way."""
        with self._database.explaining():
            DBOS.recover_workflows(list(workers))

    def stop(self) -> None:
        DBOS.destroy()

    def _url(self) -> str:
        return self._database.url.render_as_string(hide_password=False)


def _quiet() -> None:
    """Keystone says what went wrong itself, without the password."""
    DBOS.logger.disabled = True
