"""`keystone log`."""

from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.reports.work_text import event_line
from keystone.store.events import read_events
from keystone.store.layout import find_root


def command(
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=0, metavar="N", help="How many; 0 for all.")
    ] = 20,
    block: Annotated[str | None, typer.Option(metavar="ID", help="Only this block's.")] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """List the latest decisions, oldest first."""
    chosen = (e for e in read_events(Path(find_root(root))) if block in (None, e.block))
    events = list(deque(chosen, maxlen=limit or None))
    nothing = (
        "Nothing is logged yet."
        if block is None
        else f"Nothing is logged for the block {block}. Give its whole id, as `status` shows it."
    )
    text = "\n".join(map(event_line, events)) or nothing
    show(text, {"events": events}, as_json=as_json)
