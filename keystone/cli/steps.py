"""What the commands of the stages have in common."""

from pathlib import Path

from keystone.cli.output import show
from keystone.errors import UsageError
from keystone.model.outcomes import Step
from keystone.project.project import open_project
from keystone.reports.work_text import briefing_text, step_text


def show_step(step: Step, as_json: bool) -> None:
    show(step_text(step), step, as_json=as_json)


def brief_unless_subcommand(
    subcommand: str | None, root: Path | None, stage: str, as_json: bool
) -> None:
    if subcommand is None:
        show_briefing(root, stage, as_json)
    elif root or as_json:
        raise UsageError(f"Options go after `{subcommand}`.", "Move them to the end of the line.")


def show_briefing(root: Path | None, stage: str | None, as_json: bool) -> None:
    from keystone.stages.briefing import briefing  # loads the parsers, which a bare step does not

    found = briefing(open_project(root), stage)
    show(briefing_text(found), found, as_json=as_json)
