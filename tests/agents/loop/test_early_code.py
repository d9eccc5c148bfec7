"""Agents that do not leave the code alone at test-first."""

from tests.support import shop
from tests.support.agent import ADD_TEST, SOLVE, Agent, rows, statuses, write


def test_code_written_with_its_test_is_kept_and_the_test_is_still_seen_red(approved):
    in_new_module = write("bulk.py", shop.RIGHT) + write("shop.py", "from bulk import total\n")
    notes = "mkdir docs; echo new > docs/bulk.txt; ln -s shop.py link.py\n"
    report = Agent(approved, test_first=[ADD_TEST + in_new_module + notes]).run()

    assert statuses(approved, report) == ["baseline", "kept", "kept"]
    assert "failing, as they should: C1" in rows(approved, report)[1]["description"]
    assert (approved.read("bulk.py"), approved.read("docs/bulk.txt")) == (shop.RIGHT, "new\n")
    assert approved.git("status", "--porcelain", "--", ":!.keystone") == ""
    assert "aside" not in approved.git("log", "--format=%s")


def test_breaking_the_code_does_not_make_a_test_red(approved):
    holds_already = "\n\ndef test_c1_bulk():\n    assert total(1, 1) == 1\n"
    breaks = write("shop.py", "def total(price, count):\n    return -1\n")
    agent = Agent(
        approved,
        test_first=[write(shop.TESTS, holds_already, append=True) + breaks],
        implement=[SOLVE],
    )
    report = agent.run("--max-steps", "2", expect=10)

    assert agent.stages() == ["test-first", "test-first"]
    assert "No evidence fails yet for C1" in agent.brief("test-first", 2)
    assert statuses(approved, report) == ["baseline", "undone", "undone"]
    assert approved.read("shop.py") == shop.BEFORE
