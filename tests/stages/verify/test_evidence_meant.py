"""A criterion is met only by the evidence that was meant."""

import pytest

from tests.support import shop
from tests.support.shop import add_test, reasons, results

SKIPPED = "@pytest.mark.skip\ndef test_refund():\n    assert total(1, -1) == -1\n"
NAMESAKE = "def test_refund():\n    assert abs(-1) == 1\n"


def plan(*links):
    rows = (f"- C{at}: Promise {at}\n  - {link}\n" for at, link in enumerate(links, 1))
    return {"plan.md": "## Done criteria\n" + "".join(rows)}


def test_a_run_line_is_held_to_what_its_runner_reported(written):
    add_test(written, SKIPPED)
    pytest_ = f"python -m pytest {shop.TESTS}"
    commands = ("::test_multiplies", "::test_refund", " -k nothing | cat")
    written.write(plan(*(f"run: `{pytest_}{each}`" for each in commands)))
    report = written.json("verify", expect=11)
    assert list(results(report).values()) == ["PASS", "NO_COVERAGE", "NO_COVERAGE"]
    assert report["commands"][2]["evidence"].endswith("no test ran: 1 skipped")


@pytest.mark.parametrize(
    "meant", [{"tests/test_new.py": f"import pytest\n\n\n{SKIPPED}"}, {"tests/new.py": NAMESAKE}]
)
def test_a_namesake_does_not_stand_in_for_a_test_that_did_not_run(make_repo, meant):
    repo = make_repo(shop.FILES | {"tests/test_other.py": NAMESAKE})
    repo.write(meant | plan("test: `test_refund`", "test: `test_other.py::test_refund`"))
    report = repo.json("verify", "--base", "HEAD", expect=11)
    assert results(report) == {"C1": "NO_COVERAGE", "C2": "PASS"}


def test_an_id_that_a_test_had_at_the_base_links_nothing_even_after_an_edit(written):
    written.commit()
    written.edit(shop.TESTS, "== 90\n", "== 90\n    assert total(10, 20) == 180\n")
    written.write({"plan.md": "## Done criteria\n- C1: Refunds are negative\n"})
    report = written.json("verify", "--base", "HEAD", expect=11)
    assert (results(report), report["criteria"][0]["executed"]) == ({"C1": "NO_COVERAGE"}, False)


def test_a_missing_link_leads_to_plan_link(written):
    written.write({"plan.md": shop.PLAN + "- C3: Refunds are negative\n"})
    written.keystone("init", "--entry-mode", "build-ready")
    assert "keystone plan link" in written.keystone("verify", expect=11).stdout.splitlines()[-1]


@pytest.mark.parametrize("files", [{}, {"pytest.ini": "[pytest]\n"}])
def test_a_plan_of_run_lines_needs_no_tests(make_repo, files):
    repo = make_repo(files | {"hello.sh": "echo hello\n"})
    repo.write(plan("run: `sh hello.sh | grep hello`"))
    repo.keystone("verify")
    repo.write(plan("run: `sh hello.sh | grep goodbye`"))
    assert reasons(repo.json("verify", expect=10)) == ["command_failed"]
    repo.write(plan("run: `true`", "test: `test_greets`"))
    repo.keystone("verify", expect=12)
