"""A retro as one HTML page."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from keystone.model.retro import MIN_SAMPLE, Figures, Observation, Retro, Timeline
from keystone.model.workflow import Workflow
from keystone.reports.page import html_page, html_table, html_text
from keystone.reports.retro import charts, tables, words
from keystone.reports.retro.diagram import diagram
from keystone.reports.retro.tables import Table

_HEADLINE = ("Passed first try", "Verifies passed", "Loops", "Time per block, median")
_STEP_KEY = (
    "Plan, Test-first, Implement, Verify, Diagnose, Review, each as wide as its share of the "
    "block's time. ✓ passed, ✗ sent back, ! spec at fault, ? could not tell."
)
_NO_TREND = (
    f"A line of coverage or test time needs {MIN_SAMPLE} measured runs, on two days or more."
)


def retro_html(retro: Retro, workflow: Workflow, timelines: Sequence[Timeline]) -> str:
    figures = retro.figures
    parts = [
        f'<header><h1>Keystone retro <span class="muted">{html_text(words.scope(figures))}</span>'
        f'</h1><p class="muted">{html_text(" ".join(tables.introduction(retro)))}</p></header>'
    ]
    if figures.events:
        summary, *others = tables.figure_tables(retro)
        rest = tuple(row for row in summary.rows if row[0] not in _HEADLINE)
        cards = [Table("Other figures", summary.header, rest), *others]
        parts += [
            _group("tiles", (_tile(*row) for row in summary.rows if row[0] in _HEADLINE)),
            _observations(retro.observations),
            _group("pair", (_workflow(workflow, figures), _trends(figures))),
            _timelines(timelines, figures.blocks.count),
            _group("tables", (_card(t.title, html_table(t.header, t.rows)) for t in cards)),
        ]
    style = files(__package__).joinpath("retro.css").read_text(encoding="utf-8")
    return html_page(tables.title(retro), "\n".join(parts), style)


def _tile(name: str, now: str, before: str | None = None) -> str:
    figure, _, aside = now.removesuffix(")").partition(" (")
    was = f'<p class="muted">before: {before}</p>' if before else ""
    return f'<div class="card"><h2>{name}</h2><p><b>{figure}</b> {aside}</p>{was}</div>'


def _observations(observations: Sequence[Observation]) -> str:
    items = "".join(
        f"<li><b>{html_text(found.finding)}</b><br>{_with_code(found.advice)} "
        f'<code class="muted">[{found.rule}]</code></li>'
        for found in observations
    )
    none = f'<p class="muted">{tables.NO_OBSERVATION}</p>'
    return _card("What to change", f'<ol class="observations">{items}</ol>' if items else none)


def _with_code(advice: str) -> str:
    """Advice is our own text, with commands between backticks."""
    pieces = enumerate(html_text(advice).split("`"))
    return "".join(f"<code>{piece}</code>" if index % 2 else piece for index, piece in pieces)


def _workflow(workflow: Workflow, figures: Figures) -> str:
    rows = ((m.decision, m.next_skill or words.NOTHING, f"{m.count:,}") for m in figures.moves)
    table = Table("Decisions", ("Decision", "Led to", "Count"), tuple(rows))
    key = _key({"pass": "good", "sent back": "bad", "spec at fault": "warn", "blocked": "idle"})
    return _card(
        f"Workflow: {workflow.name}", diagram(workflow, figures.moves), key, _folded(table)
    )


def _trends(figures: Figures) -> str:
    trend = figures.trend
    verifies = charts.verifies_chart(trend)
    lines = [
        charts.mean_chart("Coverage", trend, lambda at: at.coverage, "{:.1f}%".format, span=0.1),
        charts.mean_chart("Test time", trend, lambda at: at.test_seconds, words.duration, span=1),
    ]
    return _card(
        "Over time",
        verifies and verifies + _key(charts.RESULT_TONES),
        "".join(lines) or f'<p class="muted">{_NO_TREND}</p>',
        _folded(tables.trend_table(figures)),
    )


def _timelines(timelines: Sequence[Timeline], blocks: int) -> str:
    if not timelines:
        return ""
    some = f"The latest {len(timelines)} of {blocks:,} blocks"
    key = f'<p class="key">{_STEP_KEY}</p>'
    return _card(
        some if blocks > len(timelines) else "Blocks", *map(charts.timeline, timelines), key
    )


def _key(tones: dict[str, str]) -> str:
    entries = (f'<span><i class="{tone}"></i>{name}</span>' for name, tone in tones.items())
    return f'<p class="key">{" ".join(entries)}</p>'


def _folded(table: Table) -> str:
    markup = html_table(table.header, table.rows)
    return f"<details><summary>As a table</summary>{markup}</details>" if table.rows else ""


def _card(title: str, *parts: str) -> str:
    return "\n".join([f'<section class="card"><h2>{html_text(title)}</h2>', *parts, "</section>"])


def _group(name: str, parts: Iterable[str]) -> str:
    return "\n".join([f'<div class="{name}">', *parts, "</div>"])
