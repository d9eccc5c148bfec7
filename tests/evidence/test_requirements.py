import pytest

from keystone.ecosystems.sources.read import parse_tests
from keystone.evidence.requirements import Follower, freed, listing, touched
from keystone.model.gates import TreeResults
from keystone.model.requirements import Delivery, KeptTest, Requirement, Retirement
from keystone.model.results import Status, TestResult

SOURCE = "def test_sum():\n    assert 1 + one() == 2\n"
FILE = parse_tests("test_a.py", SOURCE.encode())
KEPT = (KeptTest("test_a.py::test_sum", FILE.tests[0].body),)
SUMS = Requirement("r.C1", "It adds", KEPT)
RETIRED = Requirement("r.C2", "It carries", KEPT, retired=Retirement("no carrying"))


def ran(name, *statuses):
    return tuple(
        TestResult(f"test_a.py::{name}[{at}]", name, Status(status), "test_a.py")
        for at, status in enumerate(statuses)
    )


def follower(results, source=SOURCE):
    return Follower(results, lambda: [parse_tests("test_a.py", source.encode())])


@pytest.mark.parametrize(
    ("results", "is_whole", "source", "status"),
    [
        (ran("test_sum", "passed", "skipped"), False, SOURCE, "proven"),
        (ran("test_sum", "passed", "failed"), True, SOURCE, "failing"),
        (ran("test_sum", "skipped"), False, SOURCE, "lost"),
        (ran("test_other", "passed"), False, SOURCE, "unchecked"),
        (ran("test_other", "passed"), True, "def test_other():\n    assert one()\n", "lost"),
        (ran("test_adds", "passed"), True, SOURCE.replace("sum", "adds"), "proven"),
    ],
)
def test_status(results, is_whole, source, status):
    delivery = Delivery("r", "", "", "", "", (SUMS, RETIRED, Requirement("r.C3", "It is pretty")))
    found = listing([delivery], TreeResults(results, is_whole), follower(results, source))
    assert [(each.status, each.is_open) for each in found] == [
        (status, status != "proven"),
        ("retired", False),
        ("unchecked", False),
    ]


def test_a_test_is_free_only_when_no_requirement_needs_it():
    assert [each.test for each in freed([RETIRED], FILE.tests)] == ["test_a.py::test_sum"]
    assert list(freed([RETIRED, SUMS], FILE.tests)) == []


@pytest.mark.parametrize("results", [(), ran("test_sum", "failed")])
@pytest.mark.parametrize("name", ["test_sum", "test_a.py", "test_a.py::test_sum[0]"])
def test_any_name_for_a_test_finds_its_requirement(results, name):
    [finding] = touched([SUMS, RETIRED], follower(results), [name, "test_else"], "failed")
    assert finding.defect == '"It adds" (r.C1) rests on test_a.py::test_sum, which failed'
