"""`keystone check`."""

from typing import Annotated

import typer

from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.errors import UsageError
from keystone.gates.project import open_project
from keystone.stages.check import check_gated, check_verified


def command(
    push: Annotated[bool, typer.Option("--push", help="Ask for a green full gate.")] = False,
    commit: Annotated[
        str | None, typer.Option(metavar="REF", help="With --push: a commit, not the working tree.")
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Exit 0 if the latest verify passed and still holds, else 3. It runs nothing."""
    if commit and not push:
        raise UsageError("--commit goes with --push.", "Run `keystone check --push --commit REF`.")
    project = open_project(root)
    if push:
        check_gated(project, commit)
    else:
        check_verified(project)
    text = "a full gate is green" if push else "the latest verify passed"
    show(f"pass: {text}, and nothing has changed since", {"fresh": True}, as_json=as_json)
