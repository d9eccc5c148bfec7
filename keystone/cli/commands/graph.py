"""`keystone graph`."""

from typing import Annotated

import typer

from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.machine.load import load_workflow
from keystone.project.project import open_project
from keystone.reports.mermaid import mermaid


def command(
    workflow: Annotated[
        str | None, typer.Option(metavar="NAME", help="Another workflow, or a file to check.")
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Print the workflow as a Mermaid diagram."""
    project = open_project(root)
    found = load_workflow(project.root, workflow or project.workflow)
    show(mermaid(found), {"workflow": found.name, "mermaid": mermaid(found)}, as_json=as_json)
