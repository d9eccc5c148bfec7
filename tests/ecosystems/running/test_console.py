import sys

import pytest

from keystone.model.results import Channel, Counts
from tests.support.suites import codes, run_project

NOTHING = ("no_tests_ran",)
TAP = 'echo 1..2; for n in 1 2; do test $n -le "$1" && echo ok $n - item; done; true'


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("echo '3 tests, 0 failures'", NOTHING),
        ('n=3; echo "=== $n passed in 0.01s ==="', NOTHING),
        ("printf '1..1\\nok 1 - all\\n'", NOTHING),
        ("echo 'Error: no test specified'; exit 1", NOTHING),
        ("n=3; echo $n tests, 0 failures", ()),
        ("n=3; echo $n tests, 1 failure", ("test_failed",)),
        (f"set -- 2; {TAP}", ()),
        (f"set -- 1; {TAP}", ("run_incomplete",)),
    ],
)
def test_a_script_is_believed_only_if_it_may_have_counted(tmp_path, script, expected):
    assert codes(run_project(tmp_path / "p", {"check.sh": script}, "sh check.sh")) == expected


def test_a_runner_out_of_our_sight_is_read_from_the_console(tmp_path):
    files = {"test_a.py": "import unittest\nclass A(unittest.TestCase):\n  def test(self): pass"}
    run = run_project(tmp_path / "p", files, f"env -i {sys.executable} -m unittest")
    assert (run.channel, run.counts, codes(run)) == (Channel.CONSOLE, Counts(1), ())
