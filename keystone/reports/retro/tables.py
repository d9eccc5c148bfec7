"""What a retro says, as tables of plain text that each form then lays out and escapes."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from keystone.model.retro import BlockFigures, Count, Figures, FleetFigures, Retro, Share
from keystone.model.verdict import Result
from keystone.reports.retro import words
from keystone.text.clean import counted, one_line

Row = tuple[str, ...]

PART = "· "  # before a row that is part of the total above it
_ID_END = 6  # the random part of a block's id, which `--block` takes
NO_OBSERVATION = "No rule found anything to change."


class Table(Struct, frozen=True):
    """The first column names things; the others hold figures."""

    title: str
    header: Row
    rows: tuple[Row, ...]


_SUMMARY: dict[str, Callable[[Figures], str]] = {
    "Blocks done": lambda f: words.share(Share(f.blocks.done, f.blocks.count)),
    "Passed first try": lambda f: words.share(f.first_try),
    "Loops": words.loops,
    "Time per block, median": lambda f: words.duration(f.blocks.median_seconds),
    "Verifies passed": lambda f: words.share(Share(f.verify[Result.PASS], f.verifies)),
    "Gates verified": lambda f: words.share(Share(f.gate["verified"], sum(f.gate.values()))),
    "Diagnoses reclassified": lambda f: words.share(f.reclassified),
    "Shortcuts caught": lambda f: f"{f.shortcuts_caught:,}",
    "Waivers": lambda f: f"{f.waivers:,}",
    "Controlled exceptions": lambda f: f"{f.exceptions:,}",
    "Plan amendments": lambda f: f"{f.amendments:,}",
    "States set by hand": lambda f: f"{f.set_by_hand:,}",
    "Coverage, mean": lambda f: words.mean_per_cent(f.coverage),
    "Test time, mean": lambda f: words.mean_duration(f.test_seconds),
}

_FLEET: dict[str, Callable[[FleetFigures], str]] = {
    "Jobs passed": lambda f: words.share(
        Share(f.outcomes["passed"], sum(f.outcomes[x] for x in ("passed", "failed", "blocked")))
    ),
    "Jobs landed": lambda f: words.share(
        Share(f.outcomes["landed"], f.outcomes["landed"] + f.outcomes["conflict"])
    ),
    "Time at work": lambda f: words.duration(f.hours * 3600),
    "Passes an hour": lambda f: words.number(f.passes_per_hour),
    "Steps per pass, median": lambda f: words.number(f.steps_per_pass),
    "Time per pass, median": lambda f: words.duration(f.median_seconds),
}

_LISTS: dict[tuple[str, str], Callable[[Figures], Iterable[Count]]] = {
    ("Tests that fail most", "Test"): lambda f: f.failed_tests,
    ("Flaky tests", "Test"): lambda f: f.flaky_tests,
    ("Criteria that lacked evidence", "Criterion"): lambda f: f.unproven,
    ("Waived tests", "Test"): lambda f: f.waived_tests,
}


def title(retro: Retro) -> str:
    return f"Keystone retro: {words.scope(retro.figures)}"


def introduction(retro: Retro) -> list[str]:
    """What was read, what was not, and what it is compared with."""
    projects = len(retro.projects)
    read = f"{retro.figures.events:,} {'event' if retro.figures.events == 1 else 'events'}"
    said = [f"{read} from {counted(projects, 'project')}." if projects > 1 else f"{read}."]
    if not retro.figures.events:
        said = [_why_empty(retro)]
    elif retro.before and retro.before.events:
        said.append(f"Before: {words.scope(retro.before)}.")
    elif retro.before:
        said.append("The period before has no events.")
    if retro.figures.verifies and not retro.figures.blocks.count:
        said.append("There are no blocks to count, so there is no first-try rate.")
    if retro.duplicates:
        said.append(f"{counted(retro.duplicates, 'duplicate')} removed.")
    if retro.damaged_lines:
        said.append(f"{counted(retro.damaged_lines, 'damaged line')} skipped.")
    if retro.newer_lines:
        said.append(f"A newer format accounts for {retro.newer_lines}: upgrade Keystone.")
    return said


def compared(retro: Retro) -> tuple[Figures, ...]:
    """The figures to set beside the retro's own: none, or those of the period before."""
    return (retro.before,) if retro.before and retro.before.events else ()


def figure_tables(retro: Retro) -> list[Table]:
    """Every table that has rows, but for the trend's."""
    periods = (retro.figures, *compared(retro))
    columns = ("Now", "Before") if compared(retro) else ("Count",)
    tables = [
        _summary(periods),
        _fleet(periods),
        _counts(
            "Where jobs stopped",
            ("Status and stage", *columns),
            (f.fleet.stopped_at if f.fleet else () for f in periods),
        ),
        _reasons(("Result and reason", *columns), periods),
        _counts("Shortcuts caught", ("Shortcut", *columns), (f.shortcuts for f in periods)),
        _stages(periods),
        _blocks(retro.figures.blocks.most_loops),
        *(
            _counts(title, (noun, *columns), map(read, periods))
            for (title, noun), read in _LISTS.items()
        ),
    ]
    return [table for table in tables if table.rows]


def trend_table(figures: Figures) -> Table:
    """Without rows unless there are points to compare."""
    unit, points = figures.trend.unit, figures.trend.points
    rows = tuple(
        (
            point.start[:7] if unit == "month" else point.start,
            words.share(Share(point.verify[Result.PASS], sum(point.verify.values()))),
            words.mean_per_cent(point.coverage),
            words.mean_duration(point.test_seconds),
        )
        for point in points
    )
    header = (unit.capitalize(), "Verifies passed", "Coverage", "Test time")
    return _without_empty_columns(Table("Over time", header, rows if len(rows) > 1 else ()))


def _why_empty(retro: Retro) -> str:
    if retro.other_events:
        others = counted(retro.other_events, "event")
        return f"No events in this period. Widen it: the history has {others} outside it."
    return (
        "No events yet. Each `keystone gate` records one, and so does each stage after "
        "`keystone init`. Run a few, then look again."
    )


def _summary(periods: tuple[Figures, ...]) -> Table:
    rows = ((name, *map(read, periods)) for name, read in _SUMMARY.items())
    known = tuple(row for row in rows if set(row[1:]) != {words.NOTHING})
    header = ("Figure", "Now", "Before") if len(periods) > 1 else ("Figure", "Value")
    return Table("Summary", header, known)


def _fleet(periods: tuple[Figures, ...]) -> Table:
    rows = tuple(
        (name, *(read(f.fleet) if f.fleet else words.NOTHING for f in periods))
        for name, read in _FLEET.items()
    )
    return Table("Fleet", _summary(periods).header, rows if periods[0].fleet else ())


def _reasons(header: Row, periods: tuple[Figures, ...]) -> Table:
    """Each result's total, and under it the reasons."""
    rows: list[Row] = []
    for result in periods[0].reasons:
        if reasons := _counts("", header, (f.reasons[result] for f in periods)).rows:
            rows.append((result, *(f"{f.verify[result]:,}" for f in periods)))
            rows += [(f"{PART}{name}", *counts) for name, *counts in reasons]
    return Table("Why verifies did not pass", header, tuple(rows))


def _counts(title: str, header: Row, lists: Iterable[Iterable[Count]]) -> Table:
    columns = [{count.name: count.count for count in counts} for counts in lists]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = ((one_line(name), *(f"{c.get(name, 0):,}" for c in columns)) for name in names)
    return Table(title, header, tuple(rows))


def _stages(periods: tuple[Figures, ...]) -> Table:
    """A cell holds the figure, and after it the one before."""
    columns = [
        {
            s.stage: (f"{s.runs:,}", f"{s.loops:,}", words.duration(s.median_seconds))
            for s in f.stages
        }
        for f in periods
    ]
    rows = []
    for name, now in columns[0].items():
        cells = list(now)
        for before in columns[1:]:
            earlier = before.get(name, ("0", "0", words.NOTHING))
            cells = list(map(_beside, now, earlier))
        rows.append((one_line(name), *cells))
    title = "Stages (before in brackets)" if columns[1:] else "Stages"
    header = ("Stage", "Runs", "Loops", "Median time")
    return _without_empty_columns(Table(title, header, tuple(rows)))


def _beside(now: str, before: str) -> str:
    return now if before == words.NOTHING else f"{now} ({before})"


def _without_empty_columns(table: Table) -> Table:
    """A script's lines have no times and no coverage."""
    if not table.rows:
        return table
    first, *others = zip(table.header, *table.rows, strict=True)
    filled = (column for column in others if set(column[1:]) != {words.NOTHING})
    header, *rows = zip(first, *filled, strict=True)
    return Table(table.title, header, tuple(rows))


def _blocks(blocks: Iterable[BlockFigures]) -> Table:
    rows = (
        (
            words.block_name(block) + ("" if block.done else " (open)"),
            f"{block.loops:,}",
            words.duration(block.seconds),
            one_line(block.id)[-_ID_END:],
        )
        for block in blocks
    )
    return Table("Blocks with the most loops", ("Block", "Loops", "Time", "Id ends"), tuple(rows))
