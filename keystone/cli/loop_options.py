"""The options that `run` and `fleet work` share."""

from typing import Annotated

import typer

from keystone.agents.loop.presets import PRESETS
from keystone.agents.loop.starting import Options
from keystone.errors import UsageError
from keystone.model.loop import DEFAULT_STEP_SECONDS, DEFAULT_STEPS, MOST_STEPS

_UNLIMITED = "unlimited"

Agent = Annotated[
    str | None,
    typer.Option(
        metavar="COMMAND",
        help=f"A command that reads a brief on stdin, or one of {', '.join(PRESETS)}.",
    ),
]
MaxSteps = Annotated[
    str | None,
    typer.Option(metavar="N", help=f"Up to {MOST_STEPS}, or `{_UNLIMITED}`; else {DEFAULT_STEPS}."),
]
StepTimeout = Annotated[
    int | None,
    typer.Option(
        metavar="SECONDS", min=1, help=f"For each step's agent; else {DEFAULT_STEP_SECONDS}."
    ),
]
MaxHours = Annotated[
    float | None,
    typer.Option(metavar="HOURS", help="Stop after this long. The work can be resumed."),
]


def loop_options(
    agent: str | None, max_steps: str | None, step_timeout: int | None, max_hours: float | None
) -> Options:
    if max_hours is not None and not max_hours > 0:
        raise UsageError(f"--max-hours {max_hours:g} is not above 0.", "Give a number such as 1.5.")
    return Options(
        agent,
        max_steps=_limit(max_steps),
        unlimited=max_steps == _UNLIMITED,
        step_seconds=step_timeout,
        max_hours=max_hours,
    )


def _limit(word: str | None) -> int | None:
    if word is None or word == _UNLIMITED:
        return None
    if not (word.isdecimal() and 1 <= float(word) <= MOST_STEPS):
        cause = f"--max-steps {word!r} is not a number from 1 to {MOST_STEPS}."
        raise UsageError(cause, f"Give one, or ask for `--max-steps {_UNLIMITED}`.")
    return int(word)
