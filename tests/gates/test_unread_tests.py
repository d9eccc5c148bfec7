import pytest

from keystone.gates.unread_tests import unread_findings


@pytest.mark.parametrize(
    ("path", "is_named"),
    [
        ("Tests/SlugTests.swift", True),
        ("t/sums.t", True),
        ("tests/test_slug.sh", True),
        ("tests/test_slug.py", False),  # we read it
        ("tests/test_data.json", False),
        (".github/workflows/test.yml", False),
        ("scripts/latest.sh", False),
    ],
)
def test_a_changed_test_file_that_we_cannot_read_is_named(make_repo, path, is_named):
    repo = make_repo({path: "before"})
    repo.write({path: "after", "tests/test_new.sh": "new"})
    assert [x.where for x in unread_findings(repo.path, "HEAD", ())] == [path] * is_named
