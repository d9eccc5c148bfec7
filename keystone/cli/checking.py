"""`keystone check` and `status`, without typer: scripts and agents run the plain forms often."""

from pathlib import Path

from keystone.cli.output import show
from keystone.errors import EXIT_OK, UsageError
from keystone.project.project import open_project
from keystone.stages.check import check_gated, check_verified


def check(root: Path | None, *, push: bool, commit: str | None, as_json: bool) -> int:
    if commit and not push:
        raise UsageError("--commit goes with --push.", "Run `keystone check --push --commit REF`.")
    project = open_project(root)
    if push:
        check_gated(project, commit)
    else:
        check_verified(project)
    text = "a full gate is green" if push else "the latest verify passed"
    show(f"pass: {text}, and nothing has changed since", {"fresh": True}, as_json=as_json)
    return EXIT_OK


def show_status(root: Path | None, *, as_json: bool) -> int:
    from keystone.reports.work_text import status_text
    from keystone.stages.status import status

    found = status(open_project(root))
    show(status_text(found), found, as_json=as_json)
    return EXIT_OK
