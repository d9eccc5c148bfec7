import pytest

from keystone.errors import KeystoneError
from keystone.model.citations import Citation
from keystone.plans.conformance import parse_conformance, read_conformance

MATRIX = """\
- **Audited:** in May

| Section | Item | Status | Evidence | Note |
|---|---|---|---|---|
| A | S-001 mode a|b | Conformed | `cart.py:3-4` `pay` "return total" | was to-fix |
| A | S-002 refunds | **Diverged** | none | {note} |

- **audited**: S-001 and S-002
"""


def report(rest="", note=""):
    return parse_conformance(MATRIX.format(note=note) + rest, "a.conformance.md")


def decided(rest="", note=""):
    return [(u.item, u.disposition.value, u.note) for u in report(rest, note).unreconciled]


def test_the_matrix():
    first, second = report().rows
    assert (first.item, first.status, first.line) == ("S-001 mode a|b", "Conformed", 5)
    assert first.citations == (Citation("cart.py", (3, 4), "pay", "return total"),)
    assert (second.status, report().audited) == ("Diverged", "S-001 and S-002")


@pytest.mark.parametrize("word", ["fix", "to-fix", "accepted-with-reason"])
@pytest.mark.parametrize(
    "rest",
    [
        "- **unreconciled**: S-002 (Diverged): {}: too dear",
        "- **unreconciled:**\n  - S-002 refunds — `{}` — too dear",
        "- unreconciled:\n  - item: S-002\n    disposition: {}\n    note: too dear",
        "\n```yaml\nunreconciled:\n  - item: S-002\n    disposition: {}\n    note: too dear\n```",
        "\n**Unreconciled** (1 item):\n\n| Item | Disposition | Why |\n"
        "|-|-|-|\n| S-002 | {} | too dear |",
        "## Unreconciled\n- S-002, disposition: **{}** (too dear)",
        "- **unreconciled**: 1 of 2.\n- **disposition of every item**: {}, too dear",
    ],
)
def test_dispositions_however_typed(rest, word):
    assert decided(rest.format(word)) == [("S-002 refunds", word.removeprefix("to-"), "too dear")]


def test_a_disposition_in_the_row():
    wanted = [("S-002 refunds", "accepted-with-reason", "a fix is too dear")]
    assert decided(note="accepted-with-reason: a fix is too dear") == wanted


@pytest.mark.parametrize(
    ("rest", "note", "said"),
    [
        ("", "", "no disposition is recorded"),
        ("- **unreconciled**: []", "", "no disposition is recorded"),
        ("- **unreconciled**: none. All is well.", "", "no disposition is recorded"),
        ("", "not accepted-with-reason", "no disposition is recorded"),
        ("- unreconciled: S-002: accepted-with-reason", "", "accepted, but no reason is recorded"),
        ("- unreconciled: S-002: to-fix: soon", "accepted-with-reason: fine", "soon"),
    ],
)
def test_a_divergence_never_passes_silently(rest, note, said):
    assert decided(rest, note) == [("S-002 refunds", "fix", said)]


def test_an_item_that_is_only_in_the_list_counts():
    rest = "- unreconciled: S-002 (accepted-with-reason: fine); S-020 (to-fix)"
    assert decided(rest) == [
        ("S-002 refunds", "accepted-with-reason", "fine"),
        ("S-020", "fix", ""),
    ]


@pytest.mark.parametrize("status", ["Partly conformed", "Not conformed", "Not built", ""])
def test_only_conformed_is_conformed(status):
    text = f"| Item | Status | Evidence |\n|-|-|-|\n| a | {status} | b |"
    assert [each.item for each in parse_conformance(text, "a.md").unreconciled] == ["a"]


def test_a_report_that_audits_nothing_is_refused():
    with pytest.raises(KeystoneError, match="no table with Item and Status"):
        parse_conformance("All good.\n- unreconciled: []", "a.md")


@pytest.mark.parametrize("name", ["a.conformance.md", "a.md.conformance.md"])
def test_found_beside_the_spec(tmp_path, name):
    assert read_conformance(tmp_path, "a.md") is None
    (tmp_path / name).write_text(MATRIX)
    assert read_conformance(tmp_path, "a.md").path == name
