"""`keystone check`."""

from typing import Annotated

import typer

from keystone.cli.checking import check
from keystone.cli.options import Json, Root


def command(
    push: Annotated[bool, typer.Option("--push", help="Ask for a green full gate.")] = False,
    commit: Annotated[
        str | None, typer.Option(metavar="REF", help="With --push: a commit, not the working tree.")
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Exit 0 if the latest verify passed and still holds, else 3. It runs nothing."""
    check(root, push=push, commit=commit, as_json=as_json)
