"""`keystone hook`. Its help is here; `cli.entry` calls the hook itself, without typer."""

from typing import Annotated

import typer

from keystone.agents.hooks.entry import run_hook


def command(
    host: Annotated[str, typer.Argument(metavar="HOST", help="A host that `install` takes.")],
    event: Annotated[str, typer.Argument(metavar="EVENT", help="start, stop or pre-tool.")],
) -> None:
    """Answer a coding agent's event, given as JSON on stdin. `keystone install` sets this up.

    Git's hook is `keystone hook git pre-push`.
    """
    raise typer.Exit(run_hook([host, event]))
