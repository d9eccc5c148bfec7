"""Printing results, and progress while a command runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from keystone.cli.github import inert_json, inert_text
from keystone.store.records import encode
from keystone.text.clean import one_line, printable

_STYLES = {
    r"(?m)^ *(pass:|PASS\b|VERIFIED\b)": "bold green",
    r"(?m)^ *(fail:|FAIL\w*|NOT VERIFIED\b)": "bold red",
    r"(?m)^ *(skipped:|BLOCKED\b|INCONCLUSIVE\b|NO_COVERAGE\b|escalate:)": "bold yellow",
    r"(?m)^ *(next|fix):": "bold",
}


def show(text: str, document: object, *, as_json: bool) -> None:
    """A result as JSON or as text. `document` may hold records."""
    if as_json:
        show_json(document)
    else:
        show_text(text)


def show_json(document: object) -> None:
    sys.stdout.write(inert_json(encode(document, indent=True).decode()))


def show_text(text: str) -> None:
    """Users' text is in here, so it is never read as markup and cannot steer the terminal."""
    text = inert_text(printable(text)).rstrip("\n")
    if not sys.stdout.isatty():
        print(text)
        return
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)
    for pattern, style in _STYLES.items():
        styled.highlight_regex(pattern, style)
    Console().print(styled, soft_wrap=True)


@contextmanager
def live_progress() -> Iterator[Callable[[str, str], None] | None]:
    """A callback that shows a command and its latest line; None unless on a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    text = TextColumn(
        "{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)
    )
    columns = (SpinnerColumn(), TimeElapsedColumn(), text)
    with Progress(*columns, console=Console(stderr=True), transient=True, expand=True) as progress:
        task = progress.add_task("")
        yield lambda command, line: progress.update(
            task, description=one_line(f"{command}  {line}")
        )
