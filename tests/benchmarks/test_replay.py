import sys
from pathlib import Path

import pytest

REPLAY = str(Path(__file__).parents[2] / "benchmarks" / "replay.py")
FIRST = "def test_first():\n    assert len('a') == 1\n"
SECOND = "def test_second():\n    assert abs(-2) == 2\n"


@pytest.mark.parametrize("options", [(), ("--command", "python -m pytest")])
def test_only_the_commit_that_drops_a_test_is_listed(make_repo, options):
    repo = make_repo({"test_a.py": FIRST})
    for subject, source in (("Add a test", FIRST + SECOND), ("Drop a test", SECOND)):
        repo.write({"test_a.py": source})
        repo.commit(subject)

    title, alarm, summary = repo.run(
        sys.executable, REPLAY, ".", *options, expect=0
    ).stdout.splitlines()

    assert title.endswith("Drop a test")
    assert alarm.startswith("  test_lost: test_a.py::test_first ")
    assert summary == (
        "2 commits; 2 touch tests or settings; 0 not judged; 1 failed; 0 with findings;"
        " 1 of 1 planted deletions caught"
    )
