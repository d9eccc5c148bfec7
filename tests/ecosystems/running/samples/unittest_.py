from tests.ecosystems.running.samples.pytest_ import COVERAGE, PRICES
from tests.support.suites import Sample

RUNNER = "unittest"
TOOLCHAIN = ()

HEAD = "import os, unittest\nfrom prices import share, total\nclass Prices(unittest.TestCase):\n"
PASSES = "    def test_a_total(self):\n        self.assertEqual(total([1, 2]), 3)\n"
FAILS = "    def test_z_share(self):\n        share(1, 0)\n"
UNITTEST = "python -m unittest discover"


def project(*tests):
    return {"prices.py": PRICES, "test_prices.py": HEAD + "".join(tests)}


SAMPLES = {
    "passing": Sample(
        UNITTEST,
        project(PASSES, "    @unittest.expectedFailure\n    def test_known(self): self.fail()\n"),
        counts=(1, 0, 1),
        tests={"test_prices.py::Prices::test_a_total": {"groups": ("Prices",), "line": 4}},
        **COVERAGE,
    ),
    "failing": Sample(
        f"{UNITTEST} || true",
        project(PASSES, FAILS),
        ("test_failed",),
        counts=(1, 1, 0),
        says="test_z_share -- ZeroDivisionError",
        frame=("prices.py", 6),
    ),
    "all_skipped": Sample(
        UNITTEST,
        project("    @unittest.skip('later')\n", PASSES),
        ("no_tests_ran",),
        counts=(0, 0, 1),
    ),
    "load_error": Sample(
        UNITTEST,
        project("    import absent\n"),
        ("command_failed",),
        counts=(0, 0, 0),
        says="test_prices.py -- ModuleNotFoundError: No module named 'absent'",
    ),
    "early_exit": Sample(
        UNITTEST, project(PASSES, "    def test_b(self): os._exit(0)\n", FAILS), ("run_incomplete",)
    ),
    "stopped_by_a_test": Sample(
        UNITTEST,
        project(PASSES, "    def test_b(self): self._outcome.result.stop()\n", FAILS),
        ("run_incomplete",),
    ),
    "no_tests": Sample(UNITTEST, project("    pass\n"), ("no_tests_ran",)),
    "run_as_a_script": Sample(
        "python test_prices.py",
        project(PASSES, "unittest.main()\n"),
        tests={"test_prices.py::Prices::test_a_total": {"status": "passed"}},
        covered=("prices.py", 1),
    ),
    "subtests": Sample(
        UNITTEST,
        project(
            "    def test_one_fails(self):\n"
            "        for n in (1, 0, 2):\n"
            "            with self.subTest(n=n): share(1, n)\n"
            "    def test_one_is_skipped(self):\n"
            "        for n in (0, 1):\n"
            "            with self.subTest(n=n): n or self.skipTest('zero')\n"
        ),
        ("test_failed",),
        counts=(1, 1, 0),
    ),
    "unexpected_success": Sample(
        UNITTEST, project("    @unittest.expectedFailure\n", PASSES), ("test_failed",)
    ),
    "failing_class_set_up": Sample(
        f"{UNITTEST} || true",
        project("    @classmethod\n    def setUpClass(cls): share(1, 0)\n", PASSES),
        ("command_failed",),
        frame=("prices.py", 6),
    ),
    "nested_run": Sample(
        UNITTEST,
        project(
            "    def test_outer(self):\n"
            "        inner = unittest.FunctionTestCase(lambda: 1 / 0)\n"
            "        self.assertTrue(unittest.TextTestRunner().run(inner).errors)\n"
        ),
        counts=(1, 0, 0),
    ),
}
