import os

from keystone.model.commands import Suite
from keystone.model.results import Channel, Counts
from tests.support.suites import codes, run_project

REPORT = "<testsuite><testcase classname='shop' name='sells'/></testsuite>"


def test_a_run_in_a_folder_masks_secrets_and_leaves_nothing_behind(tmp_path):
    test = (
        "import os, pytest, sitecustomize\n"
        "@pytest.mark.parametrize('key', [os.environ['API_TOKEN']] * 2)\n"
        "def test_sesame(key): raise ValueError(sitecustomize.PREFIX + key)\n"
    )
    files = {"api/test_a.py": test, "api/sitecustomize.py": "PREFIX = 'bad '"}

    run = run_project(
        tmp_path / "p",
        files,
        "PYTHONPATH=. pytest",
        suite=Suite("api", "api", {}),
        env={"API_TOKEN": "sesame"},
        coverage=True,
    )

    assert [test.id for test in run.tests] == [
        "api/test_a.py::test_sesame[***0]",
        "api/test_a.py::test_sesame[***1]",
    ]
    assert run.tests[0].message == "ValueError: bad ***"
    assert (run.folder, run.process.command) == ("api", "PYTHONPATH=. pytest")
    assert sorted(os.listdir(tmp_path / "p/api")) == ["sitecustomize.py", "test_a.py"]


def test_a_report_file_counts_only_if_this_run_wrote_it(tmp_path):
    suite = Suite("", ".", {}, result_files=("report.xml",))

    fresh = run_project(tmp_path / "p", {"seed": REPORT}, "cp seed report.xml", suite=suite)
    os.utime(tmp_path / "p/report.xml", (1, 1))
    stale = run_project(tmp_path / "p", {}, "true", suite=suite)

    assert (fresh.channel, fresh.counts, codes(fresh)) == (Channel.REPORT_FILE, Counts(1), ())
    assert codes(stale) == ("run_incomplete",)


def test_a_report_file_counts_beside_a_runner_but_not_twice(tmp_path):
    suite = Suite("", ".", {}, result_files=("*.xml",))
    failing = '<testsuite tests="1"><testcase name="other"><failure/></testcase></testsuite>'
    files = {"test_a.py": "def test_a(): pass\n", "seed": failing}
    command = "python -m pytest --junitxml=own.xml; cp seed other.xml"

    run = run_project(tmp_path / "p", files, command, suite=suite)

    assert (run.counts, codes(run)) == (Counts(1, 1), ("test_failed",))
