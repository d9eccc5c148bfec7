"""A receipt as one self-contained page."""

from collections.abc import Iterable

from keystone.model.receipt import CriterionResult, Met, Receipt
from keystone.model.results import Status
from keystone.model.verdict import Result
from keystone.reports import outline
from keystone.reports.page import html_page, html_table, html_text
from keystone.text.clean import counted

MOST_TESTS = 5000  # a browser is slow to lay out a longer table

_TONES = {Result.PASS: "good", Result.BLOCKED: "warn"}
_CRITERION_TONES = {Met.PASS: "good", Met.FAIL: "bad", Met.NO_COVERAGE: "warn"}
_FAILURES_FIRST = (Status.FAILED, Status.SKIPPED, Status.PASSED)

_STYLE = """
main { max-width: 58rem; }
header { padding-left: 1rem; border-left: 5px solid; overflow-wrap: anywhere; }
header p { color: var(--ink); }
header .title { font-size: 1.15rem; font-weight: 600; }
.card { margin-top: 1rem; overflow-wrap: anywhere; }
ul { margin: 0; padding-left: 1.1rem; }
li + li { margin-top: 0.3rem; }
dl { display: grid; grid-template-columns: minmax(auto, 8rem) 1fr; gap: 0.5rem 1rem; margin: 0; }
dt { overflow-wrap: normal; }
dd { min-width: 0; margin: 0; }
dd p { margin: 0; }
td:first-child, td:last-child { white-space: nowrap; }
@media (max-width: 34rem) { dl { display: block; } dd { margin-bottom: 0.6rem; } }
"""


def receipt_html(receipt: Receipt) -> str:
    lists = {name: _bullets(entries) for name, entries in outline.sections(receipt).items()}
    cards = {
        outline.REASONS: lists.pop(outline.REASONS, ""),
        "Criteria": _definitions(map(_criterion, receipt.criteria)),
        **lists,
        "Commands": _bullets(command.evidence for command in receipt.commands),
        "Tests": _tests(receipt),
        "Receipt": _definitions(
            f'<dt class="muted">{name}</dt><dd><code>{html_text(value)}</code></dd>'
            for name, value in outline.provenance(receipt).items()
        ),
    }
    sections = (
        f'<section class="card"><h2>{heading}</h2>\n{content}\n</section>'
        for heading, content in cards.items()
        if content
    )
    return html_page(outline.headline(receipt), "\n".join([_header(receipt), *sections]), _STYLE)


def _header(receipt: Receipt) -> str:
    title = f'<p class="title">{html_text(receipt.title)}</p>' if receipt.title else ""
    overview = "".join(f"<p>{html_text(line)}</p>" for line in outline.overview(receipt))
    tone = _TONES.get(receipt.result, "bad")
    return f'<header class="{tone}"><h1>{outline.verdict(receipt)}</h1>{title}{overview}</header>'


def _criterion(criterion: CriterionResult) -> str:
    result, name, text, evidence = map(html_text, outline.criterion_row(criterion))
    stated = criterion.result is Met.PASS and not criterion.executed
    tone = "warn" if stated else _CRITERION_TONES[criterion.result]
    return (
        f'<dt class="{tone}"><b>{result}</b></dt>'
        f'<dd><p><b>{name}</b> {text}</p><p class="muted">{evidence}</p></dd>'
    )


def _tests(receipt: Receipt) -> str:
    if not receipt.tests:
        return ""
    tests = sorted(receipt.tests, key=lambda test: _FAILURES_FIRST.index(test.status))
    rows = [(test.status, test.id, f"{test.duration:.2f} s") for test in tests[:MOST_TESTS]]
    shown = f", of which the first {MOST_TESTS} are listed" if len(tests) > MOST_TESTS else ""
    table = html_table(("Result", "Test", "Time"), rows)
    return f"<details><summary>{counted(len(tests), 'test')}{shown}</summary>\n{table}</details>"


def _bullets(entries: Iterable[str]) -> str:
    items = "\n".join(f"<li>{html_text(entry)}</li>" for entry in entries)
    return items and f"<ul>{items}</ul>"


def _definitions(pairs: Iterable[str]) -> str:
    items = "\n".join(pairs)
    return items and f"<dl>{items}</dl>"
