"""`keystone state`. `get` and `set` are listed for their help; `entry` runs them without typer."""

from typing import Annotated

import typer

from keystone.cli import state_access
from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.errors import KeystoneError
from keystone.project.branches import follow_branch
from keystone.store import layout, state_keys
from keystone.store.state import read_values
from keystone.store.state_edit import init_state

command = typer.Typer(no_args_is_help=True, help="Read and write `.keystone/state.json`.")


@command.command()
def init(root: Root = None, as_json: Json = False) -> None:
    """Create the state unless it exists, and print its path."""
    folder = layout.find_root(root)
    created = init_state(folder, {})
    follow_branch(folder)
    path = f"{folder}/{layout.STATE}"
    show(path, {"path": path, "created": created}, as_json=as_json)


@command.command()
def get(
    key: Annotated[
        str | None, typer.Argument(metavar="[KEY]", help="Else the whole state.")
    ] = None,
    root: Root = None,
) -> None:
    """Print a value as JSON, or an empty line if there is none. Keys may be dotted."""
    state_access.get(layout.find_root(root), [] if key is None else [key])


@command.command("set")
def set_values(
    words: Annotated[
        list[str], typer.Argument(metavar="KEY VALUE...", help="Each key, then its value.")
    ],
    is_json: Annotated[bool, typer.Option("--json", help="The values are JSON.")] = False,
    root: Root = None,
) -> None:
    """Set one or more keys at once. Known keys are checked, and others are kept."""
    state_access.set_values(layout.find_root(root), words, is_json)


@command.command()
def validate(root: Root = None, as_json: Json = False) -> None:
    """List each key that holds what it may not."""
    problems = state_keys.problems(read_values(layout.find_root(root)))
    if problems:
        cause = f"{layout.STATE}: {'; '.join(problems.values())}."
        raise KeystoneError(cause, "Correct each with `keystone state set KEY VALUE`.")
    show(f"{layout.STATE} is valid", {"valid": True}, as_json=as_json)
