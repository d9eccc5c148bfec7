from tests.support.javascript import COVERAGE, FAILS, FLAKY, PASSES, TEST_FILE, WOBBLES, Dialect

RUNNER = "jest"
TOOLCHAIN = ("npm", "npm:jest")

JEST = Dialect("jest")
THRESHOLD = {"jest.config.json": '{"coverageThreshold": {"global": {"lines": 100}}}'}

SAMPLES = JEST.shared_samples() | {
    "no_test_files": JEST.sample(PASSES, script="jest elsewhere", reasons=("no_tests_ran",)),
    "empty_file": JEST.sample(reasons=("no_tests_ran",)),
    "empty_file_beside_a_test": JEST.sample(
        PASSES,
        script="jest --runInBand || true",
        files={"test/empty.test.js": ""},
        reasons=("command_failed",),
        says="test/empty.test.js",
    ),
    "syntax_error": JEST.sample("it(", reasons=("command_failed",), says="SyntaxError"),
    "dormant_threshold": JEST.sample(PASSES, files=THRESHOLD, **COVERAGE),
    "own_threshold": JEST.sample(
        PASSES, script="jest --coverage", files=THRESHOLD, reasons=("command_failed",), **COVERAGE
    ),
    "own_report_file": JEST.sample(
        PASSES, script="jest --json --outputFile=r.json && test -s r.json", counts=(1, 0, 0)
    ),
    "failing_global_setup": JEST.sample(
        PASSES,
        script="jest --globalSetup ./setup.js; jest",
        files={"setup.js": "module.exports = () => { throw new Error('no fixtures'); };"},
        reasons=("command_failed",),
        says="no fixtures",
    ),
    "workers": JEST.sample(
        PASSES,
        script="jest --maxWorkers=2 --workerIdleMemoryLimit=1GB",
        files={"test/more.test.js": JEST.project(FAILS)[TEST_FILE]},
        reasons=("test_failed",),
        counts=(1, 1, 0),
        covered=("prices.js", 5),
    ),
    "retry": JEST.sample("jest.retryTimes(1);", WOBBLES, PASSES, **FLAKY),
}
