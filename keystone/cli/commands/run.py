"""`keystone run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from keystone.agents.loop.drive import Options, drive
from keystone.agents.loop.presets import PRESETS
from keystone.cli.options import Json, Root
from keystone.cli.output import live_progress, show, show_text
from keystone.errors import EXIT_BLOCKED, EXIT_FAIL_BUG, EXIT_FAIL_SPEC, EXIT_OK, UsageError
from keystone.model.loop import DEFAULT_STEP_SECONDS, DEFAULT_STEPS, MOST_STEPS, Row, Stop
from keystone.reports.loop_text import ending_text, row_text, run_document
from keystone.store.layout import find_root
from keystone.store.loop import results_path

_UNLIMITED = "unlimited"
_EXIT_CODES = {
    Stop.PASS: EXIT_OK,
    Stop.OUT_OF_STEPS: EXIT_FAIL_BUG,
    Stop.FAIL_SPEC: EXIT_FAIL_SPEC,
    Stop.BLOCKED: EXIT_BLOCKED,
}


def command(
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help=f"A command that reads a brief on stdin, or one of {', '.join(PRESETS)}.",
        ),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the latest run.")] = False,
    max_steps: Annotated[
        str | None,
        typer.Option(
            metavar="N", help=f"Up to {MOST_STEPS}, or `{_UNLIMITED}`; else {DEFAULT_STEPS}."
        ),
    ] = None,
    step_timeout: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS", min=1, help=f"For each step's agent; else {DEFAULT_STEP_SECONDS}."
        ),
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Have an agent take the approved plan to a passing verify, on a branch of its own.

    Exits 0 at a pass, 10 when the steps run out, 11 for fail_spec and 12 for blocked.
    """

    def show_row(row: Row) -> None:
        if not as_json:
            show_text(row_text(row))
            sys.stdout.flush()

    options = Options(agent, resume, _limit(max_steps), max_steps == _UNLIMITED, step_timeout)
    with live_progress() as progress:
        run = drive(Path(find_root(root)), options, show_row, progress)
    assert run.ending
    results = results_path(run)
    show(ending_text(run, results), run_document(run, results), as_json=as_json)
    raise typer.Exit(_EXIT_CODES[run.ending.result])


def _limit(word: str | None) -> int | None:
    if word is None or word == _UNLIMITED:
        return None
    if not (word.isdecimal() and 1 <= float(word) <= MOST_STEPS):
        cause = f"--max-steps {word!r} is not a number from 1 to {MOST_STEPS}."
        raise UsageError(cause, f"Give one, or ask for `--max-steps {_UNLIMITED}`.")
    return int(word)
