"""`keystone gate`."""

from enum import StrEnum
from typing import Annotated

import typer
from msgspec.structs import replace

from keystone.agents.hooks.event import is_hooked
from keystone.cli import github
from keystone.cli.options import Base, Json, Root, Strength, TestCommand
from keystone.cli.output import live_progress, show
from keystone.errors import EXIT_BLOCKED, EXIT_FAIL_BUG, EXIT_OK, UsageError
from keystone.gates.gate import Request, run_gate
from keystone.model.gates import Gate, Verdict
from keystone.project.project import open_project
from keystone.reports.gate import gate_document, gate_text

_EXITS = {
    Verdict.VERIFIED: EXIT_OK,
    Verdict.NOT_VERIFIED: EXIT_FAIL_BUG,
    Verdict.INCONCLUSIVE: EXIT_BLOCKED,
}


class TierChoice(StrEnum):
    AUTO = "auto"
    LIGHT = "light"
    FULL = "full"


def command(
    tier: Annotated[
        TierChoice, typer.Option(help="Light runs the affected tests, and escalates when in doubt.")
    ] = TierChoice.AUTO,
    only: Annotated[
        Gate | None, typer.Option(help="Run one gate. That never authorises a push.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Run even if this tree has a green memo.")
    ] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Also write the memo into the plan's `## Trace`.")
    ] = False,
    base: Base = None,
    strength: Strength = False,
    test_command: TestCommand = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Run lint, typecheck, build, unit and e2e, as far as the change needs. Takes no set-up."""
    if strength and (base is None or only not in (None, Gate.UNIT)):
        fix = "Run `keystone gate --base main --strength`."
        raise UsageError("--strength needs --base and the unit gate.", fix)
    project = open_project(root)
    request = Request(tier is TierChoice.FULL, only, fresh, base, test_command, trace, strength)
    request = replace(request, for_agent=is_hooked(str(project.root)))
    with live_progress() as progress:
        report = run_gate(project, request, progress)
    show(gate_text(report, request.command), gate_document(report), as_json=as_json)
    if github.in_actions():
        from keystone.reports.gate_ci import gate_annotations, gate_markdown

        github.publish(gate_markdown(report), gate_annotations(report), project.root)
    raise typer.Exit(_EXITS[report.verdict])
