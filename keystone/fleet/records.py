"""A job's records: those that travel to the next worker, and those that reach the checkout."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

import orjson
from msgspec.structs import asdict

from keystone.fleet import jobs
from keystone.fleet.context import Fleet
from keystone.fleet.database import FOLDER
from keystone.fleet.jobs import Files, Kind
from keystone.model.fleet import Job
from keystone.model.loop import Run
from keystone.model.receipt import Receipt
from keystone.store import disk, layout, loop, receipts, records, shared, telemetry

_COLLECTED = f"{FOLDER}/collected.json"
_OF_ONE_WORKTREE = (
    layout.LOCK,
    layout.PRODUCTS,
    layout.BRANCH,
    layout.PARKED,
    *loop.OF_ONE_WORKTREE,
)
_BULKY = ("*.log", "*.tmp", "*.tsv", f"*/{receipts.LOGS}", f"{layout.RUNS}/*/{receipts.REPORT}")


def read_records(root: Path, run: Run) -> dict[str, bytes]:
    """What another worktree needs to go on. The agent's command is the worker's own business."""
    found: dict[str, bytes] = {}
    for folder, folders, names in os.walk(root / layout.HOME):
        at = os.path.relpath(folder, root)
        folders[:] = [name for name in folders if _travels(f"{at}/{name}")]
        paths = filter(_travels, (f"{at}/{name}" for name in names))
        found |= {
            path: (root / path).read_bytes() for path in paths if not (root / path).is_symlink()
        }
    return found | {loop.RUN: records.encode(asdict(run) | {"agent": ""})}


def is_history(path: str) -> bool:
    """It outlasts a new start."""
    return path.startswith((f"{layout.EVENTS}/", f"{layout.RUNS}/"))


def stored_run(files: Files) -> Run | None:
    return records.decode(files[loop.RUN], Run, loop.RUN) if loop.RUN in files else None


def receipts_in(files: Files) -> list[str]:
    """Their paths, oldest first."""
    return sorted(
        path for path in files if os.path.basename(path) in (receipts.RECEIPT, receipts.PACKED)
    )


def job_log(fleet: Fleet, name: str) -> tuple[Job, Run | None, Receipt | None, str | None]:
    """The job, its run, its latest receipt, and its worktree if that is on this machine."""
    [job] = fleet.find([name])
    collect(fleet, [job])
    with fleet.database.transaction() as db:
        files = jobs.read_files(db, job.id, Kind.RECORD)
    found = (shared.decode_receipt(files[path], path) for path in receipts_in(files)[-1:])
    worktree = fleet.home / (job.worktree or job.id)
    return job, stored_run(files), next(found, None), str(worktree) if worktree.exists() else None


def collect(fleet: Fleet, known: Iterable[Job]) -> None:
    """Copies the jobs' new events and receipts to where `retro` and `report` find them."""
    collected = {}
    with suppress(FileNotFoundError, orjson.JSONDecodeError):
        collected = orjson.loads((fleet.root / _COLLECTED).read_bytes())
    if not (changed := [job for job in known if job.revision > collected.get(job.id, 0)]):
        return
    disk.make_home(fleet.root)
    for job in changed:
        with fleet.database.transaction() as db:
            files = jobs.read_files(db, job.id, Kind.RECORD, Kind.EVENT)
        _save(fleet.root, f"{shared.JOB_ORIGIN}{job.id}", files)
        collected[job.id] = job.revision
    disk.replace_file(fleet.root / _COLLECTED, orjson.dumps(collected))


def _save(root: Path, origin: str, files: Files) -> None:
    months: dict[str, bytes] = defaultdict(bytes)
    for path in sorted(files):
        if path.startswith(f"{layout.EVENTS}/") or not path.startswith(layout.HOME):
            months[PurePosixPath(path).stem] += files[path]
    for month, lines in () if telemetry.is_off(root) else months.items():
        shared.save_pulled_log(root, origin, month, lines)
    for path in receipts_in(files):
        shared.save_pulled_receipt(root, origin, shared.decode_receipt(files[path], path))


def _travels(path: str) -> bool:
    return not any(fnmatch(path, pattern) for pattern in (*_OF_ONE_WORKTREE, *_BULKY))
