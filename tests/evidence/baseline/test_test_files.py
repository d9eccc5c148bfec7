import pytest

from keystone.evidence.baseline.test_files import belongs_to_tests, is_unread_test, keeps_its_tests
from tests.support.sources import parsed


@pytest.mark.parametrize(
    ("path", "belongs", "unread"),
    [
        ("tests/golden.json", True, False),
        ("conftest.py", True, False),
        ("pkg/testdata/in.txt", True, False),
        ("src/snapshots/a__b.snap", True, False),
        ("src/CafeSpec.kt", True, True),
        ("t/cafe.t", True, True),
        ("src/contest.kt", False, False),
        ("specs/001/spec.md", False, False),
        ("src/cafe.py", False, False),
    ],
)
def test_the_files_of_the_tests(path, belongs, unread):
    assert (belongs_to_tests(path), is_unread_test(path)) == (belongs, unread)


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("LIMIT = 5", "def test_new():\n    assert g()\nLIMIT = 5", True),
        ("[1, 2]", "[1, 2, 3]", True),
        ("[1, 2]", "[1, -2]", False),
        ("LIMIT = 5", "LIMIT = 6", False),
        ("    assert f", "    x = 0\n    assert f", False),
    ],
)
def test_additions_leave_the_older_tests_as_they_were(old, new, wanted):
    source = "LIMIT = 5\n@pytest.mark.parametrize('x', [1, 2])\n"
    source += "def test_a(x):\n    assert f(x) < LIMIT\n"
    before, after = (parsed({"test_a.py": x})[0] for x in (source, source.replace(old, new)))

    assert keeps_its_tests(before, after) is wanted
