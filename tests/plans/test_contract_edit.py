import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.errors import KeystoneError
from keystone.model.plans import Contract, ContractRow, Link, LinkKind, Waiver
from keystone.plans.contract import parse_contract
from keystone.plans.contract_edit import add_row, add_waiver, remove, set_exception

THEIRS = """\
# Our contract

| Test | Note | Criterion |
|---|---|---|
| `test_a`, `test_b` | slow | C1 |

### Scenario 1: Pay
- **Test function**: `test_pay`

## Afterword
Keep *this*.
"""
PIECES = [*"|`\\*_<>[]()#-:,;&\"' \n\t語é", "a", "``", "<br>", "<!--", "-->", "run: ", "none", "C1"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)
ids = st.sampled_from(["C2", "1", "2.10", "#3", "US1.2", "US-001.4", "Scenario 1", "S-001", "DoD1"])
starts = st.sampled_from(["", THEIRS, "| C9 | `test_z` |"])


def parsed(text):
    return parse_contract(text, "test_contract.md")


def row(criterion, name):
    return ContractRow(criterion, Link(LinkKind.TEST, name))


def keeps(before, after):
    remaining = iter(after.splitlines())
    return all(line in remaining for line in before.splitlines())


@given(starts, ids, st.sampled_from([LinkKind.TEST, LinkKind.RUN]), awkward)
def test_any_link_comes_back(start, id, kind, target):
    added = ContractRow(id, Link(kind, target))
    text = add_row(start, added)
    wanted = ContractRow(id, Link(kind, target.replace("\n", " ")))
    assert parsed(text).rows == (*parsed(start).rows, wanted)
    assert add_row(text, added) == text
    assert keeps(start, text)


@given(starts, awkward, awkward, awkward)
def test_any_waiver_comes_back(start, test, reason, by):
    text = add_waiver(start, Waiver(test, reason, by))
    wanted = Waiver(test.replace("\n", " "), " ".join(reason.split()), " ".join(by.split()))
    assert (parsed(text).waivers, parsed(text).rows) == ((wanted,), parsed(start).rows)
    assert add_waiver(text, Waiver(test, reason, by)) == text
    assert keeps(start, text)


@given(starts, awkward)
def test_any_exception_comes_back(start, reason):
    text = set_exception(set_exception(start, "an earlier one"), reason)
    assert parsed(text).exception == " ".join(reason.split())
    assert set_exception(text, reason) == text
    assert parsed(set_exception(text, None)) == parsed(start)
    assert keeps(start, text)


def test_a_new_file_states_its_version():
    assert "<!-- keystone-contract: 1 -->" in add_row("", row("C1", "a"))
    assert set_exception("", None) == ""


def test_a_row_follows_the_columns_of_the_table():
    assert "| C1 |\n| `test_c` |  | C2 |\n" in add_row(THEIRS, row("C2", "test_c"))


def test_removing_what_was_added_restores_the_text():
    text = set_exception(add_row(THEIRS, row("C2", "test_c")), "prose only")
    assert remove(text, Contract(rows=(row("C2", "test_c"),), exception="prose only")) == THEIRS


def test_removing_one_test_of_a_cell():
    text = remove(THEIRS, Contract(rows=(row("C1", "test_a"),)))
    assert text == THEIRS.replace("`test_a`, ", "")


def test_removing_one_criterion_of_a_cell():
    text = remove("| C1, C2 | `a` |\n", Contract(rows=(row("C1", "a"),)))
    assert parsed(text).rows == (row("C2", "a"),)


def test_removing_everything_keeps_the_prose():
    text = add_waiver(THEIRS, Waiver("test_old", "replaced"))
    text = remove(text, parsed(text))
    assert parsed(text) == Contract()
    assert "## Afterword\nKeep *this*.\n" in text


def test_another_exception_is_not_removed():
    text = set_exception("", "the new one")
    assert remove(text, Contract(exception="the old one")) == text


def test_an_entry_is_never_lost_in_an_open_fence():
    with pytest.raises(KeystoneError, match="would not be read back"):
        add_row("```\n", row("C1", "a"))
