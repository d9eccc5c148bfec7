"""`keystone fleet`. The libraries behind it are an extra, and load only once a command runs."""

import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keystone.cli.loop_options import Agent, MaxHours, MaxSteps, StepTimeout, loop_options
from keystone.cli.options import Json, Root, Section, plan_name
from keystone.cli.output import live_progress, show, show_json, show_text
from keystone.errors import EXIT_FAIL_BUG, EXIT_OK, KeystoneError
from keystone.model.fleet import DEFAULT_LEASE_SECONDS, Job, JobStatus
from keystone.reports.fleet_text import job_document, job_line, log_text, status_text
from keystone.text.clean import printable

if TYPE_CHECKING:
    from keystone.fleet.context import Fleet

command = typer.Typer(no_args_is_help=True, help="Take many plans to verified, landed code.")

JobName = Annotated[
    str, typer.Argument(metavar="JOB", help="Its id, the start of that, or its plan.")
]
JobNames = Annotated[
    list[str], typer.Argument(metavar="JOB...", help="Ids, their starts, or plans.")
]
Remote = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="With KEYSTONE_FLEET_DB, where code travels; else origin."),
]


@command.command()
def add(
    plans: Annotated[list[str], typer.Argument(metavar="PLAN...", help="Files, or FILE#ID.")],
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="Start here; else at HEAD.")
    ] = None,
    after: Annotated[
        str | None,
        typer.Option(metavar="JOB", help="Start from this job's result, once it passes."),
    ] = None,
    section: Section = None,
    remote: Remote = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Queue a job for each plan, or none if one is unusable (exit 12)."""
    fleet = _open(root, remote)
    from keystone.fleet import backlog

    named = [plan_name(plan, section) or plan for plan in plans]
    _show_jobs(backlog.add(fleet, named, base, after), as_json)


@command.command()
def work(
    agent: Agent = None,
    slots: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Jobs at once.")] = 1,
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="End when no job can go on.")
    ] = False,
    lease: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, help="Silent this long, it loses its jobs.")
    ] = DEFAULT_LEASE_SECONDS,
    max_steps: MaxSteps = None,
    step_timeout: StepTimeout = None,
    max_hours: MaxHours = None,
    remote: Remote = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Work on jobs, each in a worktree of its own, by the steps of `keystone run`."""
    options = loop_options(agent, max_steps, step_timeout, max_hours)
    fleet = _open(root, remote)
    from keystone.fleet.records import collect
    from keystone.fleet.worker import Shift, Worker

    worker = Worker(fleet, Shift(options, slots, lease, until_idle), _quiet if as_json else _say)
    worker.work()
    collect(fleet, jobs := fleet.jobs())
    show(status_text(jobs, time.time()), _document(jobs), as_json=as_json)


@command.command()
def status(
    once: Annotated[
        bool, typer.Option("--once", help="Print the table, even on a terminal.")
    ] = False,
    remote: Remote = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Show the jobs. On a terminal the table is live, for as long as any job can go on."""
    fleet = _open(root, remote)
    from keystone.fleet.records import collect

    if sys.stdout.isatty() and not (as_json or once):
        _show_live(fleet)
    collect(fleet, jobs := fleet.jobs())
    show_json(_document(jobs)) if as_json else show_text(status_text(jobs, time.time()))


@command.command()
def log(name: JobName, remote: Remote = None, root: Root = None, as_json: Json = False) -> None:
    """Show a job's steps and its last verdict."""
    fleet = _open(root, remote)
    from keystone.fleet.records import job_log

    job, run, receipt, worktree = job_log(fleet, name)
    verdict = receipt and {"run": receipt.id, "result": receipt.result, "reasons": receipt.reasons}
    more = {
        "fix": job.fix,
        "worktree": worktree,
        "rows": run.rows if run else (),
        "verdict": verdict,
    }
    show(log_text(job, run, receipt, worktree), job_document(job) | more, as_json=as_json)


@command.command()
def cancel(
    names: JobNames, remote: Remote = None, root: Root = None, as_json: Json = False
) -> None:
    """End a job and its agent. Its branch stays."""
    fleet = _open(root, remote)
    from keystone.fleet import backlog

    _show_jobs([backlog.cancel(fleet, job) for job in fleet.find(names)], as_json)


@command.command()
def retry(names: JobNames, remote: Remote = None, root: Root = None, as_json: Json = False) -> None:
    """Queue a job again. After a conflict, the agent gets it on the new tip."""
    fleet = _open(root, remote)
    from keystone.fleet import backlog

    _show_jobs([backlog.retry(fleet, job) for job in fleet.find(names)], as_json)


@command.command()
def land(
    names: JobNames,
    into: Annotated[
        str | None, typer.Option(metavar="BRANCH", help="Else the one that is checked out.")
    ] = None,
    remote: Remote = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Approve jobs: merge each, verify the merged tree, and only then move the local branch.

    Exits 10 for a conflict or a red merge, and 3 for a job that has not passed.
    """
    fleet = _open(root, remote)
    from keystone.fleet import landing

    def show_job(job: Job) -> None:
        if not as_json:
            _say(job_line(job) + (f"\nnext: {job.fix}" if job.fix else ""))

    with live_progress() as progress:
        jobs = landing.land(fleet, names, into, show_job, progress)
    if as_json:
        show_json(_document(jobs))
    raise typer.Exit(EXIT_OK if all(x.status == JobStatus.LANDED for x in jobs) else EXIT_FAIL_BUG)


def _open(root: Path | None, remote: str | None) -> "Fleet":
    if find_spec("dbos") is None:
        fix = "In a clone of Keystone, run `pipx install --force '.[fleet]'`."
        raise KeystoneError(
            "`keystone fleet` needs the `fleet` extra, which is not installed.", fix
        )
    from keystone.fleet.context import open_fleet

    return open_fleet(root, remote)


def _show_live(fleet: "Fleet") -> None:
    from rich.live import Live
    from rich.text import Text

    with Live(auto_refresh=False, transient=True) as live:
        while (jobs := fleet.jobs()) and any(job.can_go_on for job in jobs):
            table = status_text(jobs, time.time(), max(live.console.height - 3, 1))
            live.update(Text(printable(table), no_wrap=True, overflow="ellipsis"), refresh=True)
            time.sleep(1)


def _document(jobs: Sequence[Job]) -> dict[str, object]:
    return {"jobs": [job_document(job) for job in jobs]}


def _show_jobs(jobs: Sequence[Job], as_json: bool) -> None:
    show("\n".join(map(job_line, jobs)), _document(jobs), as_json=as_json)


_ONE_AT_A_TIME = threading.Lock()


def _say(text: str) -> None:
    """A reader that has left stops no job."""
    with _ONE_AT_A_TIME, suppress(OSError):
        show_text(text)
        sys.stdout.flush()


def _quiet(text: str) -> None:
    pass
