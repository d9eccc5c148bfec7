"""`keystone init`."""

from pathlib import Path
from typing import Annotated

import typer

from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.machine.load import BUILT_IN, load_workflow
from keystone.project.branches import follow_branch
from keystone.project.handover import take_over_branch
from keystone.project.project import open_project
from keystone.reports.work_text import REVIEWING, next_line
from keystone.stages.status import status
from keystone.store import disk, layout
from keystone.store.state_edit import init_state
from keystone.store.state_keys import ENTRY_MODES


def command(
    entry_mode: Annotated[
        str | None, typer.Option(metavar="MODE", help=f"One of {', '.join(ENTRY_MODES)}.")
    ] = None,
    workflow: Annotated[
        str | None, typer.Option(metavar="NAME", help="`default`, `lean`, or a TOML file.")
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Start using the workflow in this project. Running it again loses nothing."""
    project = open_project(root)
    if workflow and workflow not in BUILT_IN and Path(workflow).exists():
        workflow = project.path_of(workflow)
    load_workflow(project.root, workflow or project.config.workflow)
    settings = {"entry_mode": entry_mode, "workflow": workflow}
    created = init_state(project.root, {key: value for key, value in settings.items() if value})
    follow_branch(project.root)
    with disk.locked(project.root):
        taken = take_over_branch(project.root)
    now = status(open_project(project.root))
    path = f"{project.root}/{layout.STATE}"
    lines = [
        f"{'created' if created else 'kept'} {path}",
        *([f"took over the block {taken.id} of {now.plan}", REVIEWING] if taken else []),
        next_line(now.next_skill, now.next_command),
    ]
    text = "\n".join(lines)
    document = {"path": path, "created": created, "next_skill": now.next_skill}
    show(text, document, as_json=as_json)
