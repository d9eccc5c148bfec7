"""`keystone review`."""

from typing import Annotated

import typer

from keystone.cli.options import By, Json, Root
from keystone.cli.steps import brief_unless_subcommand, show_step
from keystone.model.workflow import Builtin
from keystone.project.project import open_project
from keystone.stages.review import approve_review, reject_review

command = typer.Typer()


@command.callback(invoke_without_command=True)
def brief(context: typer.Context, root: Root = None, as_json: Json = False) -> None:
    """Approve or reject verified work. Alone, show the change and its evidence."""
    brief_unless_subcommand(context.invoked_subcommand, root, Builtin.REVIEW, as_json)


@command.command()
def approve(
    risk: Annotated[str | None, typer.Option(metavar="TEXT", help="A risk to record.")] = None,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Close the block. It needs a passing verify that nothing has changed since."""
    show_step(approve_review(open_project(root), risk, by), as_json)


@command.command()
def reject(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What has to change.")],
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Send the work back to implement."""
    show_step(reject_review(open_project(root), reason, by), as_json)
