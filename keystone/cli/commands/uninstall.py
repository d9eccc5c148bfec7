"""`keystone uninstall`."""

from pathlib import Path

from keystone.agents.install import uninstall
from keystone.cli.commands.install import DryRun, Target, show_outcome
from keystone.cli.options import Json, Root
from keystone.store.layout import find_root


def command(
    host: Target, dry_run: DryRun = False, root: Root = None, as_json: Json = False
) -> None:
    """Undo `keystone install`, and keep everything else in the settings."""
    show_outcome(uninstall(Path(find_root(root)), host, dry_run), as_json)
