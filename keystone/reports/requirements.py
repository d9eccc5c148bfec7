"""The requirements as text for a terminal, and as a page with a filter."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from keystone.model.requirements import Listed, Standing
from keystone.reports.page import html_page, html_text
from keystone.text.clean import counted, listed, one_line

NO_TEST = "no test"
_TONES = {"proven": "good", "failing": "bad", "lost": "bad", "unchecked": "warn"}
_NONE_YET = "No requirements yet. `keystone review approve` keeps each block's criteria here."
_FIXES = {
    Standing.FAILING: "fix the code, or retire what no longer holds",
    Standing.LOST: "restore the test, or run `keystone requirements retire ID --reason TEXT`",
    Standing.UNCHECKED: "`keystone gate --tier full`",
}
_STYLE = """
form { display: flex; flex-wrap: wrap; gap: 0.5rem; margin: 1rem 0; }
input, select { padding: 0.4rem 0.6rem; border: 1px solid var(--line); border-radius: 8px;
  background: var(--card); color: inherit; font: inherit; }
input { flex: 1 1 12rem; min-width: 0; }
section { margin-top: 1rem; overflow-wrap: anywhere; content-visibility: auto; }
section:not(:has(article:not([hidden]))) { display: none; }
article:not([hidden]) { display: flex; gap: 0.75rem; padding: 0.5rem 0;
  border-top: 1px solid var(--line); }
article > b { flex: 0 0 5.5rem; }
article p { margin: 0; }
"""
_SCRIPT = """
const form = document.querySelector("form");
const rows = [...document.querySelectorAll("article")].map((row) =>
  [row, `${row.parentNode.querySelector("h2").textContent} ${row.textContent}`.toLowerCase()]);
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  const words = form.elements.words.value.toLowerCase().split(/\\s+/);
  const status = form.elements.status.value;
  for (const [row, text] of rows) {
    row.hidden = (status && row.dataset.status !== status) || !words.every((w) => text.includes(w));
  }
  form.elements.shown.value = `${rows.filter(([row]) => !row.hidden).length} shown`;
};
"""


def requirements_text(entries: Sequence[Listed], only_open: bool = False) -> str:
    if not entries:
        return _NONE_YET
    lines = [_tally(entries)]
    shown = (each for each in entries if each.is_open or not only_open)
    for _, group in groupby(shown, key=lambda each: each.block):
        members = list(group)
        lines.append(one_line(members[0].title or members[0].block))
        for each in members:
            lines.append(f"  {_status(each):10}{each.id}  {one_line(each.text)}")
            if detail := each.note or (each.is_open and listed(each.tests)):
                lines.append(f"{'':12}{one_line(detail)}")
    present = {each.status for each in entries if each.is_open}
    return "\n".join((*lines, *[f"next: {x}" for key, x in _FIXES.items() if key in present][:1]))


def requirements_html(entries: Sequence[Listed]) -> str:
    options = "".join(f"<option>{status}</option>" for status in (*Standing, NO_TEST))
    parts = [
        f'<h1>Requirements</h1><p class="muted">{_tally(entries) if entries else _NONE_YET}</p>',
        '<form><input name="words" type="search" aria-label="Filter" placeholder="Filter">',
        f'<select name="status" aria-label="Status"><option value="">any status</option>{options}',
        '</select><output name="shown" class="muted"></output></form>',
    ]
    for block, group in groupby(entries, key=lambda each: each.block):
        members = list(group)
        title = f'{html_text(members[0].title)} <code class="muted">{html_text(block)}</code>'
        parts += [f'<section class="card"><h2>{title}</h2>', *map(_article, members), "</section>"]
    return html_page("Keystone requirements", "\n".join(parts), _STYLE, _SCRIPT)


def _article(entry: Listed) -> str:
    status = _status(entry)
    details = (html_text(each) for each in (entry.id, *entry.tests))
    note = f"<p>{html_text(entry.note)}</p>" if entry.note else ""
    return (
        f'<article data-status="{status}"><b class="{_TONES.get(status, "idle")}">{status}</b> '
        f"<div><p>{html_text(entry.text)}</p> "
        f'<div class="muted">{note}<code>{" <br>".join(details)}</code></div></div></article>'
    )


def _status(entry: Listed) -> str:
    return entry.status.value if entry.has_tests or entry.status is Standing.RETIRED else NO_TEST


def _tally(entries: Sequence[Listed]) -> str:
    counts = Counter(map(_status, entries))
    parts = [f"{counts[status]} {status}" for status in Standing if counts[status]]
    parts += [f"{counts[NO_TEST]} with {NO_TEST}"] if counts[NO_TEST] else []
    return f"{counted(len(entries), 'requirement')}: {', '.join(parts)}"
