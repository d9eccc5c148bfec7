"""`keystone uninstall`."""

from pathlib import Path
from typing import Annotated

import typer

from keystone.agents import git_hook
from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.errors import UsageError
from keystone.store.layout import find_root


def command(
    host: Annotated[str, typer.Argument(metavar="HOST")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing.")] = False,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Uninstall Keystone's hooks."""
    if host != "git":
        raise UsageError(f"There are no hooks for {host}.", "Use git.")
    changes = git_hook.uninstall(Path(find_root(root)), dry_run)
    show("\n".join(changes) or "nothing to change", {"changes": changes}, as_json=as_json)
