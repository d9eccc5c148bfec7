"""`keystone doctor`."""

from typing import Annotated

import typer

from keystone.agents.hook_health import installed_hooks
from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.gates.suites import find_suites
from keystone.model.commands import Kind
from keystone.model.config import CONFIG_FILE
from keystone.project.project import open_project
from keystone.reports.commands_text import commands_document
from keystone.reports.doctor_text import doctor_text
from keystone.stages.doctor import expected_evidence, what_is_missing, write_config

WriteConfig = Annotated[
    bool,
    typer.Option("--write-config", help=f"Save the commands as {CONFIG_FILE}, if there is none."),
]


def command(write: WriteConfig = False, root: Root = None, as_json: Json = False) -> None:
    """Show what was found and why, what is missing, the hooks, and the evidence to expect."""
    project = open_project(root, use_state=False)
    suites = find_suites(project, Kind, None)
    if write:
        write_config(project.root, suites)
    missing, evidence = what_is_missing(project, suites), expected_evidence(project, suites)
    hooks = list(installed_hooks(project.root))
    document = {
        "ready": not any(each.required for each in missing),
        "suites": commands_document(suites)["suites"],
        "missing": missing,
        "hooks": hooks,
        "evidence": evidence,
        "written": CONFIG_FILE if write else None,
    }
    text = f"Wrote {CONFIG_FILE}\n" * write + doctor_text(suites, missing, hooks, evidence)
    show(text, document, as_json=as_json)
