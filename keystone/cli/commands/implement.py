"""`keystone implement`."""

import typer

from keystone.cli.options import By, Json, Root
from keystone.cli.steps import brief_unless_subcommand, show_step
from keystone.model.workflow import Builtin
from keystone.project.project import open_project
from keystone.stages.implement import finish_implementing

command = typer.Typer()


@command.callback(invoke_without_command=True)
def brief(context: typer.Context, root: Root = None, as_json: Json = False) -> None:
    """Say that the code is done. Alone, print the stage's brief."""
    brief_unless_subcommand(context.invoked_subcommand, root, Builtin.IMPLEMENT, as_json)


@command.command()
def done(by: By = None, root: Root = None, as_json: Json = False) -> None:
    """Claim that the criteria now hold, so that `verify` may check it."""
    show_step(finish_implementing(open_project(root), by), as_json)
