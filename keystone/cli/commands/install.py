"""`keystone install`."""

from pathlib import Path
from typing import Annotated

import typer

from keystone.agents.install import TARGETS, Outcome, install
from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.store.layout import find_root

Target = Annotated[str, typer.Argument(metavar="HOST", help=f"One of {', '.join(TARGETS)}.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change; change nothing.")]


def command(
    host: Target, dry_run: DryRun = False, root: Root = None, as_json: Json = False
) -> None:
    """Add Keystone's hooks and skill to a coding agent's settings, or its pre-push hook to git."""
    show_outcome(install(Path(find_root(root)), host, dry_run), as_json)


def show_outcome(outcome: Outcome, as_json: bool) -> None:
    lines = [
        *(["dry run: nothing was written"] if outcome.dry_run else []),
        *(outcome.changes or ["nothing to change"]),
        *(f"note: {note}" for note in outcome.notes),
    ]
    show("\n".join(lines), outcome, as_json=as_json)
