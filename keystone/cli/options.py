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
    str | None,
    typer.Option("--plan", metavar="FILE", help="If not plan.md. FILE#ID picks one task of many."),
]
Section = Annotated[
    str | None,
    typer.Option("--section", metavar="HEADING", help="Read the criteria under this heading."),
]


def plan_name(file: str | None, section: str | None) -> str | None:
    """`--section` is another way to write `FILE#HEADING`."""
    return f"{file or ''}#{section}" if section else file
