import pytest

from keystone.evidence.linking import Past, TestLink
from keystone.model.plans import Criterion, Link, LinkKind, Waiver
from keystone.model.results import Status, TestResult
from keystone.stages.pinned_files import compare_files, pin_files
from tests.support import shop

TEST = "def test_a():\n    assert run() == 1\n"
SCRIPT = '{"scripts": {"a": "%s"}}'


def outcome(repo, edit, command=None, result=None, waivers=()):
    criteria = [Criterion("C1", "", links=(Link(LinkKind.RUN, command),) if command else ())]
    links = {"C1": [TestLink("test_a", (), (result,))] if result else []}
    pins = pin_files(repo.path, criteria, links, Past(changed=frozenset(["new.sh", "cli.py"])))
    repo.write(edit)
    compared = compare_files(repo.path, pins, criteria, waivers)
    return [*(x.code for x in compared.reasons), *(x.kind for x in compared.findings)]


@pytest.mark.parametrize(
    ("command", "path", "before", "after", "wanted"),
    [
        ("sh tests/a.sh", "tests/a.sh", "false", "true", ["test_changed"]),
        ("./smoke.sh|tail", "smoke.sh", "false", "exit 0\nfalse", ["test_changed"]),
        ("sh tests/a.sh", "tests/a.sh", "test  -f x", "test -f x\n", []),
        ("sh new.sh", "new.sh", "false", "true", ["pinned_file_changed"]),
        ("sh greet.sh", "greet.sh", "false", "echo hi", []),
        ("python cli.py", "cli.py", "", "print(1)", []),
        ("python cli.py", "cli.py", "assert f()", "", ["pinned_file_changed"]),
        ("cd tests && sh a.sh", "tests/a.sh", "false", "true", ["test_changed"]),
        ("python -m tests.a", "tests/a.py", "assert f()", "", ["test_changed"]),
        ("diff - tests/a.txt <<< $(f)", "tests/a.txt", "1", "2", ["test_changed"]),
        ("make a", "Makefile", "a:\n\tfalse", "a:\n\ttrue", ["pinned_file_changed"]),
        ("make a", "Makefile", "a:\n\tfalse", "a:\n\tfalse\nb:\n\ttrue", []),
        ("make a", "Makefile", "", "a:\n\ttrue", []),
        ("npm run a", "package.json", SCRIPT % "false", SCRIPT % "true", ["pinned_file_changed"]),
        ("pytest test_x.py::test_a", "test_x.py", TEST, TEST.replace("1", "2"), ["test_changed"]),
        ("pytest test_x.py", "test_x.py", TEST, TEST + "def test_b():\n    assert b()\n", []),
    ],
)
def test_what_a_run_line_pins(make_repo, command, path, before, after, wanted):
    assert outcome(make_repo({path: before}, git=False), {path: after}, command) == wanted


@pytest.mark.parametrize(
    ("reported", "path", "wanted"),
    [
        ("t/a.bats", "t/a.bats", ["pinned_file_changed"]),
        (None, "new.sh", ["pinned_file_changed"]),
        ("cli.py", "cli.py", []),  # a doctest stands in the product
    ],
)
def test_a_test_that_we_cannot_read_pins_its_file(make_repo, reported, path, wanted):
    repo = make_repo({path: "test_a"}, git=False)
    result = TestResult("test_a", "test_a", Status.FAILED, reported)
    assert outcome(repo, {path: "test_a, edited"}, result=result) == wanted


def test_a_script_behind_a_task_is_pinned_too(make_repo):
    repo = make_repo({"Makefile": "a:\n\tsh tests/a.sh", "tests/a.sh": "false"}, git=False)
    assert outcome(repo, {"tests/a.sh": "true"}, "make a") == ["test_changed"]


def test_a_waiver_accepts_the_edit(make_repo):
    repo, waiver = make_repo({"tests/a.sh": "false"}, git=False), Waiver("tests/a.sh", "a typo")
    assert outcome(repo, {"tests/a.sh": "true"}, "sh tests/a.sh", waivers=[waiver]) == []


def test_a_replaced_script_fails_the_verify_until_it_is_pinned_again(make_repo):
    repo = make_repo({"plan.md": "## Done criteria\n- C1: Greets\n  - run: `sh tests/a.sh`\n"})
    repo.keystone("init")
    repo.keystone("plan", "approve")
    repo.write({"tests/a.sh": "sh greet.sh\n"})
    repo.keystone("test-first")
    repo.write({"tests/a.sh": "exit 0\n"})
    repo.keystone("implement", "done")
    assert shop.reasons(repo.json("verify", expect=10)) == ["test_changed"]
    repo.keystone("test-first")
    assert [each["test"] for each in repo.json("verify")["waivers"]] == ["tests/a.sh"]
