"""`keystone gate`."""

from typing import Annotated

import typer

from keystone.cli.options import Json, Root, TestCommand
from keystone.cli.output import live_progress, show
from keystone.errors import EXIT_BLOCKED, EXIT_FAIL_BUG, EXIT_OK, UsageError
from keystone.gates.gate import run_gate
from keystone.gates.project import open_project
from keystone.model.gates import Gate, Tier, Verdict
from keystone.reports.verify_json import reason_document

_EXITS = {
    Verdict.VERIFIED: EXIT_OK,
    Verdict.NOT_VERIFIED: EXIT_FAIL_BUG,
    Verdict.INCONCLUSIVE: EXIT_BLOCKED,
}


def command(
    tier: Annotated[Tier, typer.Option()] = Tier.FULL,
    only: Annotated[Gate | None, typer.Option()] = None,
    test_command: TestCommand = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Run the tests."""
    if only is not Gate.UNIT:
        raise UsageError("Only the unit gate exists so far.", "Add `--only unit`.")
    with live_progress() as progress:
        report = run_gate(open_project(root), test_command, progress)
    document = {
        "verdict": report.verdict,
        "tier": report.tier,
        "tests": report.counts,
        "blocking_reasons": [reason_document(reason) for reason in report.reasons],
    }
    show(
        "\n".join([report.verdict, *(r.detail for r in report.reasons)]), document, as_json=as_json
    )
    raise typer.Exit(_EXITS[report.verdict])
