"""`keystone status`."""

from keystone.cli.checking import show_status
from keystone.cli.options import Json, Root


def command(root: Root = None, as_json: Json = False) -> None:
    """Show the stage, the criteria, and whether the evidence is fresh."""
    show_status(root, as_json=as_json)
