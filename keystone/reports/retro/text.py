"""A retro for the terminal, for Markdown and as JSON."""

from msgspec.structs import asdict
from rich.cells import cell_len

from keystone.model.retro import Retro
from keystone.reports import markup
from keystone.reports.retro import tables
from keystone.reports.retro.tables import Table

_WIDEST_NAME = 64


def retro_json(retro: Retro) -> dict[str, object]:
    """The period's figures are keys of the document itself."""
    rest = {name: value for name, value in asdict(retro).items() if name != "figures"}
    return {"version": 1, **asdict(retro.figures), **rest}


def retro_text(retro: Retro) -> str:
    lines = [tables.title(retro), " ".join(tables.introduction(retro))]
    if not retro.figures.events:
        return "\n".join(lines)
    for table in _tables(retro):
        lines += ["", table.title, *_aligned(table)]
    lines += ["", "Observations"]
    for number, observation in enumerate(retro.observations, 1):
        lines += [f"  {number}. {observation.finding} [{observation.rule}]"]
        lines += [f"     fix: {observation.advice}"]
    return "\n".join(lines if retro.observations else [*lines, f"  {tables.NO_OBSERVATION}"])


def retro_markdown(retro: Retro) -> str:
    lines = [f"# {markup.escape(tables.title(retro))}", "", " ".join(_introduction(retro))]
    if not retro.figures.events:
        return "\n".join(lines)
    for table in _tables(retro):
        lines += ["", f"## {table.title}", "", *markup.table(table.header, table.rows)]
    observations = [
        f"{number}. {markup.escape(found.finding)} {found.advice} (`{found.rule}`)"
        for number, found in enumerate(retro.observations, 1)
    ]
    return "\n".join(
        [*lines, "", "## Observations", "", *(observations or [tables.NO_OBSERVATION])]
    )


def _introduction(retro: Retro) -> list[str]:
    """Only an empty retro's words have code in them, and none of them are a user's."""
    said = tables.introduction(retro)
    return [markup.escape(sentence) for sentence in said] if retro.figures.events else said


def _tables(retro: Retro) -> list[Table]:
    trend = tables.trend_table(retro.figures)
    return tables.figure_tables(retro) + ([trend] if trend.rows else [])


def _aligned(table: Table) -> list[str]:
    """Long names push only their own row's figures out of line."""
    rows = (table.header, *table.rows)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    widths[0] = min(widths[0], _WIDEST_NAME)
    lines = []
    for row in rows:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        name = row[0] + next(gaps)
        lines.append("  ".join(["", name, *map(str.__add__, gaps, row[1:])]))
    return lines
