"""`keystone share`."""

from pathlib import Path
from typing import Annotated

import typer

from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.project.project import open_project
from keystone.stages import share
from keystone.stages.status import shared_review
from keystone.store import layout
from keystone.store.blocks import load_block
from keystone.text.clean import counted, one_line

command = typer.Typer(
    no_args_is_help=True, help="Carry receipts and telemetry between clones, through git."
)

Remote = Annotated[
    str | None,
    typer.Argument(
        metavar="[REMOTE]", help="A remote's name or URL; else origin, or the only one."
    ),
]

_MOST_SKIPPED = 5


@command.command()
def push(remote: Remote = None, root: Root = None, as_json: Json = False) -> None:
    """Send the receipts and events that the remote lacks. Logs are never sent."""
    sent = share.push(Path(layout.find_root(root)), remote)
    text = f"Sent {_tally(sent)} to {sent.remote} as {sent.origins[0]}." if sent.origins else ""
    show(
        _with_skipped(text or f"Nothing new to send to {sent.remote}.", sent), sent, as_json=as_json
    )


@command.command()
def pull(remote: Remote = None, root: Root = None, as_json: Json = False) -> None:
    """Fetch the other clones' receipts and events, for `retro` and `report`."""
    got = share.pull(Path(layout.find_root(root)), remote)
    sources = counted(len(got.origins), "origin")
    text = f"Pulled {_tally(got)} of {sources} from {got.remote}." if got.origins else ""
    text = _with_skipped(text or f"Nothing new on {got.remote}.", got)
    project = open_project(root)
    if project.state and (review := shared_review(project, load_block(project.root))):
        text += f"\nreview: {one_line(review, 500)}"
    show(text, got, as_json=as_json)


def _tally(transfer: share.Transfer) -> str:
    return f"{counted(transfer.receipts, 'receipt')} and {counted(transfer.events, 'event')}"


def _with_skipped(text: str, transfer: share.Transfer) -> str:
    lines = [f"skipped: {one_line(why, 300)}" for why in transfer.skipped[:_MOST_SKIPPED]]
    rest = len(transfer.skipped) - len(lines)
    return "\n".join([text, *lines, *([f"skipped: {rest} more"] if rest else [])])
