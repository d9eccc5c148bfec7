"""`keystone report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from keystone.cli.github import inert_json, inert_markup
from keystone.cli.options import Json, Root
from keystone.cli.output import show
from keystone.cli.report_file import write_report
from keystone.errors import UsageError
from keystone.stages.report import Format, expired_pass, find_receipt, render
from keystone.store import layout

_BY_SUFFIX = {".html": Format.HTML, ".htm": Format.HTML, ".xml": Format.JUNIT}


def command(
    run: Annotated[
        str | None,
        typer.Argument(
            metavar="[RUN]", help="A run's id, the start of one, or a receipt; else the latest."
        ),
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", help="Else by the ending of FILE (.html, .xml), or Markdown."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="FILE", help="Write here instead.")
    ] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Render a verify's receipt for a pull request, a browser or another tool."""
    form = form or _format_of(output)
    folder = Path(layout.find_root(root))
    receipt = find_receipt(folder, run)
    report = render(folder, receipt, form)
    if run is None and (change := expired_pass(folder, receipt)):
        print(f"warning: {change} Run `keystone verify` again.", file=sys.stderr)
    if output:
        write_report("--output", output, report)
    elif not as_json:
        is_json = form in (Format.CTRF, Format.IN_TOTO)
        sys.stdout.write(inert_json(report) if is_json else inert_markup(report))
        return
    document = {
        "run": receipt.id,
        "result": receipt.result,
        "origin": receipt.origin,
        "format": form,
        "output": str(output) if output else None,
        "report": None if output else report,
    }
    show(f"Wrote {output}: run {receipt.id}, {receipt.result}", document, as_json=as_json)


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    if suffix == ".json":
        raise UsageError("Two formats are JSON.", "Add `--format ctrf` or `--format in-toto`.")
    return _BY_SUFFIX.get(suffix, Format.MARKDOWN)
