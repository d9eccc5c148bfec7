"""`keystone diagnose`."""

from typing import Annotated

import typer

from keystone.cli.options import By, Json, Root
from keystone.cli.steps import show_briefing, show_step
from keystone.errors import UsageError
from keystone.model.workflow import Builtin
from keystone.project.project import open_project
from keystone.stages.diagnose import Fault, diagnose


def command(
    fault: Annotated[Fault | None, typer.Argument(help="What is at fault.")] = None,
    cause: Annotated[str | None, typer.Option(metavar="TEXT", help="What went wrong.")] = None,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Record whether the code or the plan is at fault. Alone, show each failure."""
    if fault is None and cause is None:
        show_briefing(root, Builtin.DIAGNOSE, as_json)
    elif fault is None or cause is None:
        fix = "Run `keystone diagnose bug|spec|unknown --cause TEXT`."
        raise UsageError("A diagnosis needs both a kind of fault and a cause.", fix)
    else:
        show_step(diagnose(open_project(root), fault, cause, by), as_json)
