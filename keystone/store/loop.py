"""The record of the latest unattended run, its results file, and the step that is under way."""

import math
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from keystone.model.loop import Checkpoint, Files, Row, Run
from keystone.store import disk, layout, records
from keystone.text.clean import one_line

_FOLDER = f"{layout.HOME}/loop"
RUN = f"{_FOLDER}/run.json"
_CHECKPOINT = f"{_FOLDER}/checkpoint.json"
_ALIVE = f"{_FOLDER}/alive"
_ASIDE = f"{_FOLDER}/aside"
OF_ONE_WORKTREE = (_CHECKPOINT, _ALIVE, _ASIDE)
_HEADER = "iteration\tcommit\tmetric\tdelta\tstatus\tdescription\ttimestamp\tevaluator_output"


def results_path(run: Run) -> str:
    return f"{_FOLDER}/{run.id}/verification-loop-results.tsv"


def log_path(run: Run, iteration: int) -> str:
    return f"{_FOLDER}/{run.id}/{iteration}.log"


def load_run(root: Path) -> Run | None:
    return records.load(root, RUN, Run)


def save_run(root: Path, run: Run) -> None:
    """The results file is written whole from the record, so a crash cannot double a row."""
    records.save(root, RUN, run)
    lines = "".join(f"{line}\n" for line in (_HEADER, *map(_line, run.rows)))
    disk.replace_file(root / results_path(run), lines.encode())


def load_checkpoint(root: Path) -> Checkpoint | None:
    return records.load(root, _CHECKPOINT, Checkpoint)


def save_checkpoint(root: Path, checkpoint: Checkpoint) -> None:
    records.save(root, _CHECKPOINT, checkpoint, indent=False)


def drop_checkpoint(root: Path) -> None:
    (root / _CHECKPOINT).unlink(missing_ok=True)
    (root / _ALIVE).unlink(missing_ok=True)


def mark_alive(root: Path) -> None:
    with suppress(OSError):  # the agent may have removed the folder
        (root / _ALIVE).touch()


def last_alive(root: Path) -> float:
    """With no mark, nothing is known to have come after the kill."""
    return (root / _ALIVE).stat().st_mtime if (root / _ALIVE).exists() else math.inf


def set_aside(root: Path, top: Path, entries: Iterable[str]) -> None:
    """Each one's name says where it came from, so a kill loses none."""
    (root / _ASIDE).mkdir(exist_ok=True)
    for entry in entries:
        shutil.move(top / entry, root / _ASIDE / quote(entry, safe="", errors="surrogateescape"))


def set_aside_entries(root: Path) -> dict[str, Path]:
    found = (root / _ASIDE).glob("*")
    return {unquote(path.name, errors="surrogateescape"): path for path in found}


def copy_files(root: Path, *paths: str | None) -> Files:
    return {path: _content(root / path) for path in paths if path}


def differing(root: Path, files: Files) -> list[str]:
    return [path for path, content in files.items() if _content(root / path) != content]


def put_back(root: Path, files: Files) -> None:
    for path in differing(root, files):
        if (content := files[path]) is None:
            (root / path).unlink()
        else:
            disk.replace_file(root / path, content.encode("latin-1"))


def _content(path: Path) -> str | None:
    return path.read_bytes().decode("latin-1") if path.is_file() else None


def _line(row: Row) -> str:
    """The description starts with the stage, so that no reader takes it for a formula or quote."""
    metric, delta = ("" if number is None else f"{number:g}" for number in (row.metric, row.delta))
    description = one_line(f"{row.stage}: {row.description}", 1000)
    cells = (row.commit[:12], metric, delta, row.status, description, row.timestamp)
    return "\t".join((str(row.iteration), *cells, row.evaluator_output))
