"""The base's version of changed tests, really run."""

from tests.support import shop
from tests.support.shop import findings, reasons

GATE = ("gate", "--only", "unit", "--base", "HEAD")
GOLDEN = "def test_golden():\n    assert str(total(50, 2)) == open('tests/total.txt').read()\n"


def bend(repo):
    repo.write({"shop.py": shop.BREAKS_OLD})
    repo.edit(shop.TESTS, "== 100", "== 90")


def test_a_bent_test_is_a_finding_until_it_is_waived(make_repo):
    repo = make_repo(shop.FILES)
    bend(repo)

    (finding,) = repo.json(*GATE)["findings"]
    repo.keystone("plan", "waive", "--behaviour-changed", "--reason", "all orders cost less")
    report = repo.json(*GATE)

    assert finding["kind"] == "behaviour_changed"
    assert "== 100`; now it asserts `assert total(50, 2) == 90`" in finding["defect"]
    assert findings(report) == []
    assert [each["test"] for each in report["waivers"]] == [f"{shop.TESTS}::test_multiplies"]


def test_with_strength_it_fails_until_a_criterion_links_it(implemented):
    bend(implemented)

    refused = implemented.json("verify", "--strength", expect=11)
    implemented.keystone("plan", "link", "C1", "--behaviour-changed")

    assert reasons(refused) == ["behaviour_changed"]
    assert "behaviour_changed" not in findings(implemented.json("verify"))


def test_old_data_comes_with_the_old_tests_in_a_project_below_the_top(make_repo):
    files = shop.FILES | {shop.TESTS: f"from shop import total\n{GOLDEN}", "tests/total.txt": "100"}
    repo = make_repo({f"app/{path}": text for path, text in files.items()})
    repo.write({"app/shop.py": shop.BREAKS_OLD, "app/tests/total.txt": "90"})

    (finding,) = repo.json(*GATE, "--project-root", "app")["findings"]

    assert "test_golden" in finding["defect"] and "tests/total.txt" in finding["defect"]
    assert repo.read("app/tests/total.txt") == "90"


def test_nothing_runs_twice_for_a_change_that_only_adds_tests(written):
    written.edit(shop.TESTS, "import os", "import os, sys")

    assert findings(written.json(*GATE)) == []
    assert len(list(written.path.glob(".keystone/runs/*/logs/*-test.log"))) == 1


def test_the_flag_needs_a_run_that_named_tests(make_repo):
    done = make_repo(shop.FILES).keystone(
        "plan", "waive", "--behaviour-changed", "--reason", "meant", expect=3
    )

    assert "keystone gate --base" in done.stderr
