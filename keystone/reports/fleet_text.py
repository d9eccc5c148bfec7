"""A fleet's jobs as terminal text and as JSON."""

from collections import Counter
from collections.abc import Sequence

from keystone.model.fleet import ACTIVE, CLOSED, Job, JobStatus
from keystone.model.loop import Run
from keystone.model.receipt import Receipt
from keystone.model.results import Status
from keystone.reports.loop_text import row_text, verdict_line
from keystone.reports.retro.words import duration
from keystone.text.clean import counted, one_line, printable

MOST_ROWS = 100

_HEADER = ("JOB", "STATUS", "STAGE", "STEP", "SCORE", "WORKER", "AGE")
_MOST_FAILURES = 10
_LONGEST_DIFF = 12_000  # characters
_CONFLICT = """\
conflict: an earlier attempt at this plan passed alone, but could not land: {problem}
You are now on the new tip, without that attempt. Do the work so that it fits what is here.
The attempt is the commit {commit}, and made these changes:

{changes}"""


def job_document(job: Job) -> dict[str, object]:
    return {
        "id": job.id,
        "plan": job.plan,
        "status": job.status,
        "branch": job.branch,
        "worker": job.worker,
        "after": job.after,
        "stage": job.stage or None,
        "steps": job.steps,
        "score": job.score,
        "commit": job.commit,
        "detail": _detail(job),
    }


def job_line(job: Job) -> str:
    return ": ".join(filter(None, (f"{job.id}  {job.status}", _detail(job) or job.plan)))


def status_text(jobs: Sequence[Job], now: float, most: int = MOST_ROWS) -> str:
    """When not all fit, those under way come first, then those that wait for a person."""
    if not jobs:
        return "There are no jobs. Add some with `keystone fleet add PLAN...`."
    shown = jobs if len(jobs) <= most else sorted(jobs, key=_urgency)[:most]
    rows = [_HEADER, *(_cells(job, now) for job in shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    notes = ["", *(_detail(job) if job.status != JobStatus.PASSED else "" for job in shown)]
    lines = [
        "  ".join((*map(str.ljust, row, widths), one_line(note, 60))).rstrip()
        for row, note in zip(rows, notes, strict=True)
    ]
    counts = Counter(job.status for job in jobs)
    summary = ", ".join(f"{counts[status]} {status}" for status in JobStatus if counts[status])
    hidden = f" ({len(jobs) - len(shown)} not shown)" if len(jobs) > most else ""
    return "\n".join([*lines, f"{counted(len(jobs), 'job')}: {summary}{hidden}"])


def log_text(job: Job, run: Run | None, receipt: Receipt | None, worktree: str | None) -> str:
    lines = [job_line(job), f"plan: {job.plan}", f"branch: {job.branch}"]
    lines += [f"worktree: {worktree}"] if worktree else []
    lines += map(row_text, run.rows if run else ())
    if receipt:
        failed = [test for test in receipt.tests if test.status is Status.FAILED]
        lines.append(f"last verdict: {receipt.result}: {verdict_line(receipt)}")
        lines += [f"  fail: {one_line(f'{x.id}: {x.message}')}" for x in failed[:_MOST_FAILURES]]
        lines.append(f"report: keystone report {receipt.id}")
    if job.status == JobStatus.PASSED:
        lines.append(f"next: keystone fleet land {job.id}")
    elif job.status in (JobStatus.FAILED, JobStatus.BLOCKED):
        lines += [f"fix: {job.fix}"] if job.fix else []
    if job.status in (JobStatus.FAILED, JobStatus.BLOCKED, JobStatus.CONFLICT):
        lines.append(f"next: keystone fleet retry {job.id}")
    return "\n".join(lines)


def conflict_note(problem: str, commit: str, changes: str) -> str:
    cut = changes[:_LONGEST_DIFF] + ("\n[cut short]" if len(changes) > _LONGEST_DIFF else "")
    return printable(_CONFLICT.format(problem=problem, commit=commit, changes=cut))


def _detail(job: Job) -> str:
    return f"after {job.after}" if job.base is None and job.status in ACTIVE else job.detail


def _cells(job: Job, now: float) -> tuple[str, ...]:
    score = "" if job.score is None else f"{job.score:g}"
    age = duration(max(round(now - job.added), 0))
    return (job.id, job.status, job.stage, str(job.steps), score, job.worker or "", age)


def _urgency(job: Job) -> int:
    return (
        3
        if job.status in CLOSED
        else 2
        if job.status == JobStatus.QUEUED
        else int(job.status not in ACTIVE)
    )
