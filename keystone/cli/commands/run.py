"""`keystone run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from keystone.agents.loop.drive import drive
from keystone.cli.loop_options import Agent, MaxHours, MaxSteps, StepTimeout, loop_options
from keystone.cli.options import Json, Root
from keystone.cli.output import live_progress, show, show_text
from keystone.errors import EXIT_BLOCKED, EXIT_FAIL_BUG, EXIT_FAIL_SPEC, EXIT_OK
from keystone.model.loop import Row, Stop
from keystone.reports.loop_text import ending_text, row_text, run_document
from keystone.store.layout import find_root
from keystone.store.loop import results_path

_EXIT_CODES = {
    Stop.PASS: EXIT_OK,
    Stop.OUT_OF_STEPS: EXIT_FAIL_BUG,
    Stop.OUT_OF_TIME: EXIT_FAIL_BUG,
    Stop.FAIL_SPEC: EXIT_FAIL_SPEC,
    Stop.BLOCKED: EXIT_BLOCKED,
}


def command(
    agent: Agent = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the latest run.")] = False,
    max_steps: MaxSteps = None,
    step_timeout: StepTimeout = None,
    max_hours: MaxHours = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Have an agent take the approved plan to a passing verify, on a branch of its own.

    Exits 0 at a pass, 10 when the steps or hours run out, 11 for fail_spec and 12 for blocked.
    """

    def show_row(row: Row) -> None:
        if not as_json:
            show_text(row_text(row))
            sys.stdout.flush()

    options = replace(loop_options(agent, max_steps, step_timeout, max_hours), resume=resume)
    with live_progress() as progress:
        run = drive(Path(find_root(root)), options, show_row, progress)
    assert run.ending
    results = results_path(run)
    show(ending_text(run, results), run_document(run, results), as_json=as_json)
    raise typer.Exit(_EXIT_CODES[run.ending.result])
