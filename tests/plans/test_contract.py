import pytest

from keystone.errors import KeystoneError
from keystone.model.plans import Contract, Waiver
from keystone.plans.contract import parse_contract, read_contract


def parsed(text):
    return parse_contract(text, "test_contract.md")


def rows(text):
    return [(row.criterion, row.link.kind.value, row.link.target) for row in parsed(text).rows]


@pytest.mark.parametrize(
    "text",
    [
        "| C3 | `test_a_b` |",
        "| C3 | test_a_b |",
        "| C3 | `test_a_b` |\n|---|---|",
        "Links\n| Criterion | Test |\n|---|---|\n| **C3** | `test_a_b` |\n| | |",
        "| CRITERION | TEST |\n|---|---|\n\n| C3 | `test_a_b` |",
        "Test | Note | ID\n--|--|--\n`test_a_b` | uses `x` | C3",
        "| # | Criterion | Test function |\n|-|-|-|\n| 1 | C3: spaces | `test_a_b` |",
        "| ID | Criterion | Test | Command |\n|-|-|-|-|\n| C3 | spaces | `test_a_b` | `make` |",
        "| 基準 | テスト |\n|-|-|\n| C3 | `test_a_b` |",
        "| Was | Womit |\n|-|-|\n| C3 | `test_a_b` |",
        "## Waivers\n\n| C3 | `test_a_b` |",
        "- C3: `test_a_b`",
        "- C3: spaces\n  - test: `test_a_b`",
    ],
)
def test_one_link_however_typed(text):
    assert rows(text) == [("C3", "test", "test_a_b")]
    assert parsed(text).waivers == ()


def test_several_in_a_cell():
    assert rows("| C1, 2.1 | `a`<br>`b`, run: `x | y` |") == [
        (id, kind, target)
        for id in ("C1", "2.1")
        for kind, target in (("test", "a"), ("test", "b"), ("run", "x | y"))
    ]


def test_other_tables_and_examples_link_nothing():
    text = "| Input | Output |\n|-|-|\n| a b | `a-b` |\n\n```\n| C1 | `a` |\n```\n| C2 | - |"
    assert parsed(text) == Contract()


def test_scenarios_are_criteria():
    first, second = parsed(
        "### Scenario 1: Pay\n- **Given**: `cart`\n- **Test function**: `test_pay`\n"
        "### Scenario 2：Refund\n## Edge conditions\n- none"
    ).scenarios
    assert (first.id, first.text) == ("Scenario 1", "Pay; Given: `cart`")
    assert [link.target for link in first.links] == ["test_pay"]
    assert (second.id, second.text, second.links) == ("Scenario 2", "Refund", ())


def test_waivers_typed_by_hand():
    text = "## Waivers\n- `test_a`: replaced\n\n| Reason | Test |\n|-|-|\n| slow | test_b |"
    assert parsed(text) == Contract(
        waivers=(Waiver("test_a", "replaced"), Waiver("test_b", "slow"))
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("## Controlled exception\n**Reason**: only\nprose", "only prose"),
        ("- Controlled exception: only prose", "only prose"),
        ("Controlled exception: none", None),
        ("## Controlled exception\nWe did not ask for one.", None),
    ],
)
def test_exception(text, reason):
    assert parsed(text).exception == reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# A\n<!-- keystone-contract: 2 -->", "test_contract.md:2: contract format 2"),
        ("## Waivers\n- `test_a`", "test_contract.md:2: this waiver gives no reason"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(KeystoneError, match=cause):
        parsed(text)


def test_a_file_saved_on_windows(tmp_path):
    (tmp_path / "c.md").write_bytes("| C1 | `a` |\r\n| C2 | `b` |\r\n".encode("utf-16"))
    assert [row.criterion for row in read_contract(tmp_path, "c.md").rows] == ["C1", "C2"]
