from tests.support import shop
from tests.support.shop import add_test


def test_link_suggests_and_a_suggestion_counts_only_once_accepted(written):
    written.write({"plan.md": shop.PLAN + "- C3: Prices are multiplied\n- C4: A gift comes too\n"})
    add_test(written, "def test_present():\n    assert total(1, 1)\n")
    gaps = {each["id"]: each["suggestions"] for each in written.json("plan", "link")["unlinked"]}
    assert list(gaps) == ["C3", "C4"]
    assert gaps["C3"][0] == f"{shop.TESTS}::test_multiplies"
    assert f"{shop.TESTS}::test_present" in gaps["C4"]
    written.keystone("verify", expect=11)

    written.keystone("plan", "link", "c3", gaps["C3"][0])
    written.keystone("plan", "link", "C4", "--run", "true")
    written.keystone("verify")
    assert not (written.path / ".keystone").exists()


def test_an_edit_keeps_the_contracts_encoding_and_line_ends(written):
    written.write({"test_contract.md": "# Notes\r\n\r\nCafé.\r\n".encode("utf-16")})
    written.keystone("plan", "link", "C1", "test_multiplies")
    text = (written.path / "test_contract.md").read_bytes().decode("utf-16")
    assert "Café.\r\n" in text
    assert "`test_multiplies` |\r\n" in text


def test_one_call_links_many_criteria_or_none(written):
    written.keystone("plan", "link", "C1=test_multiplies", "C9=test_x", expect=1)
    written.keystone("plan", "link", "C1=test_multiplies", "test_x", expect=2)
    assert not any(written.path.rglob("test_contract.md"))

    notes = written.json("plan", "link", "C1=test_multiplies[n=2]", "c2=test_multiplies")["notes"]

    assert "linked C1 to test_multiplies[n=2]" in notes[0]
    assert "linked C2 to test_multiplies" in notes[-1]


def test_mistakes_are_named(approved):
    assert "C1, C2" in approved.keystone("plan", "link", "C9", "test_x", expect=1).stderr
    approved.keystone("plan", "link", "C1", expect=2)
    assert (
        "test_typo"
        in approved.keystone("plan", "waive", "test_typo", "--reason", "x", expect=1).stderr
    )
    approved.keystone("plan", "new", expect=3)
    assert approved.read("plan.md") == shop.PLAN


def test_show_lists_criteria_or_exits_12(written):
    shown = written.json("plan", "show")
    assert [(c["id"], c["tags"]) for c in shown["criteria"]] == [("C1", []), ("C2", ["keep"])]
    written.write({"notes.md": "# Notes\n"})
    assert written.json("plan", "show", "notes.md", expect=12)["criteria"] == []
