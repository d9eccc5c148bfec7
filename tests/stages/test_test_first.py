import pytest

from tests.support import shop
from tests.support.shop import add_test, reasons


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("", "no evidence was found"),
        ("def test_c1():\n    assert total(1, 1) == 1\n", "passed"),
        ("@pytest.mark.skip\n" + shop.NEW_TEST, "was skipped"),
        ("def test_c1():\n    assert os.environ['DATABASE_URL']\n", "DATABASE_URL"),
    ],
)
def test_evidence_that_does_not_fail_for_the_work_is_refused(approved, test, said):
    add_test(approved, test)
    before = approved.state(), approved.read(".keystone/block.json"), approved.events()
    assert said in approved.keystone("test-first", expect=3).stderr
    assert (approved.state(), approved.read(".keystone/block.json"), approved.events()) == before


def test_a_file_that_cannot_load_does_not_make_another_files_test_red(approved):
    add_test(approved, "def test_c1():\n    assert total(1, 1) == 1\n")
    approved.write({"tests/test_broken.py": "import nowhere\n"})
    approved.keystone("test-first", expect=3)


def test_a_changed_plan_is_refused(approved):
    approved.edit("plan.md", "a tenth", "a fifth")
    assert "plan approve" in approved.keystone("test-first", expect=3).stderr


def test_pinning_a_changed_test_again_is_a_waiver_and_the_new_pin_holds(implemented):
    implemented.edit(shop.TESTS, "total(10, 10) == 90", "total(20, 10) == 180")
    implemented.keystone("test-first")
    implemented.keystone("implement", "done")
    assert "pinned again" in implemented.json("verify")["waivers"][0]["reason"]
    assert "test_c1_bulk" in implemented.read("test_contract.md")
    implemented.edit(shop.TESTS, "== 180", "> 0")
    assert reasons(implemented.json("verify", expect=10)) == ["test_changed"]
