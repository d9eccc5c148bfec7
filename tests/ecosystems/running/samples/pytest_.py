from tests.support.suites import Sample

RUNNER = "pytest"
TOOLCHAIN = ()

PRICES = """\
def total(prices):
    return sum(prices)


def share(amount, people):
    return amount / people
"""
HEAD = "import os, subprocess, sys\nimport pytest\nfrom prices import share, total\n"
PASSES = "def test_total():\n    assert total([1, 2]) == 3\n"
FAILS = "def test_share():\n    assert share(1, 0)\n"
PYTEST = "python -m pytest"
COVERAGE = {"covered": ("prices.py", 2), "missed": ("prices.py", 6)}
RERUNS = """\
from _pytest.runner import runtestprotocol
def pytest_runtest_protocol(item, nextitem):
    item.config.hook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for is_last in (False, True):
        reports = runtestprotocol(item, nextitem=nextitem, log=False)
        again = not is_last and reports[1].failed
        reports[1].outcome = "rerun" if again else reports[1].outcome
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        if not again:
            return True
"""


def project(*tests, **others):
    files = {name.replace("_dot_", "."): text for name, text in others.items()}
    return {"prices.py": PRICES, "test_prices.py": HEAD + "".join(tests), **files}


SAMPLES = {
    "passing": Sample(
        PYTEST,
        project(
            PASSES,
            "class TestTotal:\n"
            "    @pytest.mark.parametrize('n', [1, 'a::b'])\n"
            "    def test_one(self, n): assert n\n"
            "@pytest.mark.skip(reason='later')\ndef test_later(): pass\n"
            "@pytest.mark.xfail\ndef test_known(): assert False\n",
        ),
        counts=(3, 0, 2),
        tests={
            "test_prices.py::test_total": {"file": "test_prices.py", "line": 4},
            "test_prices.py::TestTotal::test_one[a::b]": {
                "name": "test_one",
                "groups": ("TestTotal",),
            },
            "test_prices.py::test_later": {"message": "later"},
        },
        **COVERAGE,
    ),
    "failing": Sample(
        f"{PYTEST} -qq --tb=no || true",
        project(PASSES, FAILS),
        ("test_failed",),
        counts=(1, 1, 0),
        says="test_prices.py::test_share -- ZeroDivisionError: division by zero",
        frame=("prices.py", 6),
    ),
    "all_skipped": Sample(
        PYTEST, project("@pytest.mark.skip\n", PASSES), ("no_tests_ran",), counts=(0, 0, 1)
    ),
    "load_error": Sample(
        PYTEST,
        project("import absent\n", PASSES),
        ("command_failed",),
        says="No module named 'absent'",
        frame=("test_prices.py", 4),
    ),
    "early_exit": Sample(
        f"{PYTEST} -s",
        project(
            PASSES,
            "def test_exit():\n    print('\\n== 3 passed in 0.1s ==', flush=True); os._exit(0)\n",
            FAILS,
        ),
        ("run_incomplete",),
    ),
    "polite_exit": Sample(
        PYTEST,
        project(PASSES, "def test_exit():\n    pytest.exit('enough', returncode=0)\n"),
        ("run_incomplete",),
    ),
    "no_tests": Sample(PYTEST, project(), ("no_tests_ran",)),
    "collect_only": Sample(f"{PYTEST} --collect-only", project(PASSES), ("no_tests_ran",)),
    "setup_only": Sample(f"{PYTEST} --setup-only", project(PASSES), ("no_tests_ran",)),
    "broken_conftest": Sample(
        f"{PYTEST}; true",
        project(PASSES, conftest_dot_py="import absent\n"),
        ("command_failed",),
        frame=("conftest.py", 1),
    ),
    "conftest_hides_the_status": Sample(
        PYTEST,
        project(
            PASSES,
            FAILS,
            conftest_dot_py="def pytest_sessionfinish(session): session.exitstatus = 0",
        ),
        ("test_failed",),
    ),
    "conftest_hides_the_failure": Sample(
        PYTEST,
        project(
            FAILS,
            conftest_dot_py="import pytest\n@pytest.hookimpl(wrapper=True)\n"
            "def pytest_runtest_makereport():\n"
            "    report = yield\n    report.outcome = 'passed'\n    return report\n",
        ),
        ("test_failed",),
    ),
    "unknown_option": Sample(
        f"{PYTEST} --absent", project(PASSES), ("command_failed",), says="arguments: --absent"
    ),
    "stops_at_first_failure": Sample(
        f"{PYTEST} -x", project(FAILS, PASSES), ("test_failed",), counts=(0, 1, 0)
    ),
    "failing_teardown": Sample(
        PYTEST,
        project("@pytest.fixture(autouse=True)\ndef tidy():\n    yield\n    1 / 0\n", PASSES),
        ("test_failed",),
        counts=(0, 1, 0),
    ),
    "failing_subtest": Sample(
        PYTEST,
        project(
            "def test_each(subtests):\n"
            "    for n in (1, 0, 2):\n"
            "        with subtests.test(n=n):\n"
            "            share(1, n)\n"
        ),
        ("test_failed",),
        counts=(0, 1, 0),
        says="ZeroDivisionError",
    ),
    "missing_variable": Sample(
        PYTEST, project("def test_shop():\n    os.environ['SHOP']\n"), ("environment",)
    ),
    "workers": Sample(
        f"{PYTEST} -n 2",
        project(PASSES, FAILS),
        ("test_failed",),
        counts=(1, 1, 0),
        frame=("prices.py", 6),
        covered=("prices.py", 2),
    ),
    "chain": Sample(
        f"{PYTEST}; {PYTEST} -k total", project(PASSES, FAILS), ("test_failed",), counts=(2, 1, 0)
    ),
    "path_reset_in_makefile": Sample(
        "make test",
        project(PASSES, Makefile="test:\n\tPYTHONPATH=. pytest -p no:cacheprovider\n"),
        counts=(1, 0, 0),
        toolchain=("make",),
    ),
    "plugins_not_loaded": Sample(
        f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTEST} -W error", project(PASSES), counts=(1, 0, 0)
    ),
    "nested_run": Sample(
        f"{PYTEST} test_prices.py",
        project(
            "def test_outer():\n"
            "    assert subprocess.call([sys.executable, '-m', 'pytest', 'inner.py']) == 1\n"
            "    assert pytest.main(['inner.py']) == 1\n",
            inner_dot_py="def test_inner(): assert False\n",
        ),
        counts=(1, 0, 0),
    ),
    "own_cov_option": Sample(f"{PYTEST} --cov=prices --cov-branch", project(PASSES), **COVERAGE),
    "own_coverage_run": Sample(
        "coverage run -m pytest && coverage report --include=prices.py --fail-under=75",
        project(PASSES),
        **COVERAGE,
    ),
    "doctest": Sample(
        f"{PYTEST} --doctest-modules",
        {"tax.py": 'def rate():\n    """\n    >>> rate()\n    20\n    """\n    return 20\n'},
        counts=(1, 0, 0),
        covered=("tax.py", 6),
    ),
    "dormant_threshold_and_module_never_imported": Sample(
        PYTEST,
        project(PASSES, _dot_coveragerc="[report]\nfail_under = 100\n", tax_dot_py="RATE = 20\n"),
        missed=("tax.py", 1),
    ),
    "plugin_that_tries_again": Sample(
        PYTEST,
        project(
            PASSES,
            FAILS,
            "TRIES = []\ndef test_wobbles(): TRIES.append(1); assert len(TRIES) > 1\n",
            conftest_dot_py=RERUNS,
        ),
        ("test_failed",),
        counts=(2, 1, 0),
        tests={
            f"test_prices.py::test_{name}": {"flaky": name == "wobbles"}
            for name in ("total", "share", "wobbles")
        },
    ),
}
