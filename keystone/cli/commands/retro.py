"""`keystone retro`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from keystone.cli.options import Json, Root
from keystone.cli.output import show_json, show_text
from keystone.cli.report_file import write_report
from keystone.errors import KeystoneError, UsageError
from keystone.reports.retro.text import retro_json, retro_markdown, retro_text
from keystone.retro.look_back import look_back
from keystone.retro.scope import find_block, parse_period
from keystone.store import layout
from keystone.store.events import History

Projects = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PROJECT]...", help="Projects, clones or worktrees; else the current project."
    ),
]
Since = Annotated[
    str | None,
    typer.Option(
        "--since",
        metavar="WHEN",
        help="From this date (2026-01-31) or age (7d, 2w), beside the period before.",
    ),
]
Until = Annotated[
    str | None, typer.Option("--until", metavar="WHEN", help="Up to this date, included, or age.")
]
Block = Annotated[
    str | None,
    typer.Option("--block", metavar="ID", help="One block: its id, a part of that, or `last`."),
]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
Html = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Also write a self-contained page.")
]


def command(
    projects: Projects = None,
    since: Since = None,
    until: Until = None,
    block: Block = None,
    as_json: Json = False,
    markdown: Markdown = False,
    html: Html = None,
    root: Root = None,
) -> None:
    """Show where the work goes round in circles, and what to change."""
    if as_json and markdown:
        raise UsageError("--json and --markdown both print the retro.", "Give one of them.")
    if block is not None and (since or until):
        raise UsageError("--block has its own period.", "Leave out --since and --until.")
    period = parse_period(since, until, datetime.now(UTC).replace(microsecond=0))
    roots = _roots(projects or [], root)
    retro = look_back(
        roots, period if block is None else find_block(History(roots).batches(), block)
    )
    if html:
        from keystone.retro.page import retro_page  # only the page needs the workflow's modules

        write_report("--html", html, retro_page(retro, roots))
    if as_json:
        show_json(retro_json(retro))
    elif markdown:
        show_text(retro_markdown(retro))
    else:
        show_text(retro_text(retro) + (f"\n\nWrote {html}" if html else ""))


def _roots(projects: list[Path], root: Path | None) -> list[Path]:
    for project in projects:
        if not project.is_dir():
            raise KeystoneError(f"{project} is not a folder.", "Name each project's folder.")
    own = [layout.find_root(root)] if root or not projects else []
    return [Path(found) for found in dict.fromkeys([*own, *map(layout.nearest_root, projects)])]
