"""`keystone stage`."""

from typing import Annotated

import typer

from keystone.cli.options import By, Json, Root
from keystone.cli.output import live_progress
from keystone.cli.steps import show_step
from keystone.errors import EXIT_FAIL_BUG
from keystone.project.project import open_project
from keystone.stages.added import decide_stage, run_stage

command = typer.Typer(no_args_is_help=True, help="Carry out a stage that your workflow file adds.")

Name = Annotated[str, typer.Argument(metavar="STAGE", help="Its name in the workflow file.")]


@command.command()
def run(name: Name, by: By = None, root: Root = None, as_json: Json = False) -> None:
    """Run the stage's command. Exits 10 if it fails."""
    with live_progress() as progress:
        step = run_stage(open_project(root), name, by, progress)
    show_step(step, as_json)
    if step.decision == f"{name}-fail":
        raise typer.Exit(EXIT_FAIL_BUG)


@command.command()
def approve(name: Name, by: By = None, root: Root = None, as_json: Json = False) -> None:
    """Pass a stage that waits for a person."""
    show_step(decide_stage(open_project(root), name, True, by=by), as_json)


@command.command()
def reject(
    name: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What has to change.")],
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Fail a stage that waits for a person."""
    show_step(decide_stage(open_project(root), name, False, reason, by), as_json)
