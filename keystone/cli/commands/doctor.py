"""`keystone doctor`."""

from typing import Annotated

import typer

from keystone.agents.hook_health import installed_hooks
from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.model.config import CONFIG_FILE
from keystone.project.project import open_project
from keystone.reports.doctor import doctor_document, doctor_text
from keystone.stages.doctor import examine, write_config

WriteConfig = Annotated[
    bool,
    typer.Option("--write-config", help=f"Save the commands as {CONFIG_FILE}, if there is none."),
]


def command(write: WriteConfig = False, root: Root = None, as_json: Json = False) -> None:
    """Show what was found and why, what is missing, the hooks, and the evidence to expect."""
    project = open_project(root, use_state=False)
    checkup = examine(project, installed_hooks(project.root))
    text = doctor_text(checkup)
    if write:
        write_config(project.root, checkup.suites)
        text = f"Wrote {CONFIG_FILE}\n{text}"
    written = CONFIG_FILE if write else None
    show(text, doctor_document(checkup) | {"written": written}, as_json=as_json)
