"""`keystone review`."""

from typing import Annotated

import typer
from msgspec.structs import replace

from keystone.cli.options import By, Json, Root
from keystone.cli.steps import brief_unless_subcommand, show_step
from keystone.errors import KeystoneError
from keystone.model.outcomes import Step
from keystone.model.workflow import Builtin
from keystone.project.project import Project, open_project
from keystone.stages.review import approve_review, reject_review

command = typer.Typer()

Share = Annotated[
    bool, typer.Option("--share", help="Then run `keystone share push`, so the author sees it.")
]


@command.callback(invoke_without_command=True)
def brief(context: typer.Context, root: Root = None, as_json: Json = False) -> None:
    """Approve or reject verified work. Alone, show the change and its evidence."""
    brief_unless_subcommand(context.invoked_subcommand, root, Builtin.REVIEW, as_json)


@command.command()
def approve(
    risk: Annotated[str | None, typer.Option(metavar="TEXT", help="A risk to record.")] = None,
    share: Share = False,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Close the block. It needs a passing verify that nothing has changed since."""
    project = open_project(root)
    step = approve_review(project, risk, by)
    show_step(_shared(project, step) if share else step, as_json)


@command.command()
def reject(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What has to change.")],
    share: Share = False,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Send the work back to implement."""
    project = open_project(root)
    step = reject_review(project, reason, by)
    show_step(_shared(project, step) if share else step, as_json)


def _shared(project: Project, step: Step) -> Step:
    from keystone.stages.share import push

    try:
        remote = push(project.root).remote
    except KeystoneError as error:
        cause = f"The review is recorded, but was not shared. {error.cause}"
        raise KeystoneError(cause, f"{error.fix} Then run `keystone share push`.") from error
    note = f"shared with {remote}; the author sees it with `keystone share pull`"
    return replace(step, notes=(*step.notes, note))
