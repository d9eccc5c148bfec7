"""`keystone next`."""

from keystone.cli.options import Json, Root
from keystone.cli.steps import show_briefing


def command(root: Root = None, as_json: Json = False) -> None:
    """Print the brief of the stage that is next, and the command that ends it."""
    show_briefing(root, None, as_json)
