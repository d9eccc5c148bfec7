"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Root = Annotated[
    Path | None,
    typer.Option(
        "--project-root", metavar="DIR", help="The project, if it is not around this folder."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
By = Annotated[
    str | None,
    typer.Option("--by", metavar="NAME", help="Who decides; else KEYSTONE_ACTOR or git's user."),
]
TestCommand = Annotated[
    str | None,
    typer.Option("--test-cmd", metavar="COMMAND", help="Run this instead of the one found."),
]
Base = Annotated[
    str | None,
    typer.Option(
        "--base", metavar="REF", help="Compare the tests with those where HEAD left this branch."
    ),
]
Strength = Annotated[
    bool,
    typer.Option("--strength", help="Break the changed lines on purpose; the tests must notice."),
]
PlanFile = Annotated[
    str | None, typer.Option("--plan", metavar="FILE", help="The plan, if it is not plan.md.")
]
