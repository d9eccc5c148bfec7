"""`keystone status`."""

from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.project.project import open_project
from keystone.reports.work_text import status_text
from keystone.stages.status import status


def command(root: Root = None, as_json: Json = False) -> None:
    """Show the stage, the criteria, and whether the evidence is fresh."""
    found = status(open_project(root))
    show(status_text(found), found, as_json=as_json)
