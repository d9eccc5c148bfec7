"""`keystone requirements`."""

from pathlib import Path
from typing import Annotated

import typer

from keystone.cli.options import By, Json, Root
from keystone.cli.output import show, show_json, show_text
from keystone.cli.report_file import write_report
from keystone.errors import EXIT_REFUSED
from keystone.project.project import open_project
from keystone.reports.requirements import requirements_html, requirements_text
from keystone.stages import requirements

command = typer.Typer()


@command.callback(invoke_without_command=True)
def list_requirements(
    context: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 3 unless each is proven or retired.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page with a filter.")
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """List what approved blocks promised, and whether their tests hold it now. Runs nothing."""
    if context.invoked_subcommand:
        return
    entries = requirements.requirements(open_project(root))
    if html:
        write_report("--html", html, requirements_html(entries))
    if as_json:
        show_json({"requirements": entries})
    else:
        show_text(requirements_text(entries, check) + (f"\nwrote {html}" if html else ""))
    if check and any(entry.is_open for entry in entries):
        raise typer.Exit(EXIT_REFUSED)


@command.command()
def retire(
    name: Annotated[str, typer.Argument(metavar="ID", help="As `keystone requirements` lists it.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why it no longer holds.")],
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Keep a requirement on record, and let its tests go."""
    notes = requirements.retire(open_project(root), name, reason, by)
    show("\n".join(notes), {"notes": notes}, as_json=as_json)
