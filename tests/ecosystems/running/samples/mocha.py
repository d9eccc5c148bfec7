from tests.support.javascript import FAILS, FLAKY, PASSES, TEST_FILE, WOBBLES, Dialect

RUNNER = "mocha"
TOOLCHAIN = ("npm", "npm:mocha")

MOCHA = Dialect("mocha")
SHARED = MOCHA.shared_samples()

SAMPLES = SHARED | {
    **{f"under_{name}": MOCHA.under(name, SHARED["chain"]) for name in ("pnpm", "yarn", "bun")},
    "focus": MOCHA.sample(
        PASSES.replace("it(", "it.only("), FAILS, reasons=("focus_left",), says=f"{TEST_FILE}:3"
    ),
    "focus_that_hides_nothing": MOCHA.sample(PASSES.replace("it(", "it.only("), counts=(1, 0, 0)),
    "dry_run": MOCHA.sample(FAILS, script="mocha --dry-run", reasons=("no_tests_ran",)),
    "no_test_files": MOCHA.sample(PASSES, script="mocha other", reasons=("no_tests_ran",)),
    "failing_hook": MOCHA.sample("after(refund);\n", PASSES, reasons=("command_failed",)),
    "own_reporter_and_node_flag": MOCHA.sample(
        PASSES, script="mocha -R dot --no-warnings", counts=(1, 0, 0)
    ),
    "workers": MOCHA.sample(
        PASSES,
        FAILS,
        script="mocha --parallel --jobs 2",
        reasons=("test_failed",),
        counts=(1, 1, 0),
        tests={f"{TEST_FILE}::adds up": {"status": "passed"}},
    ),
    "retry": MOCHA.sample(WOBBLES, PASSES, script="mocha --retries 1", **FLAKY),
}
