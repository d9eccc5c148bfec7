from dataclasses import replace

from tests.support.javascript import COVERAGE, FLAKY, PASSES, WOBBLES, Dialect

RUNNER = "vitest"
TOOLCHAIN = ("npm", "npm:vitest", "npm:@vitest/coverage-v8")

VITEST = Dialect("vitest", "import { describe, it } from 'vitest';", is_module=True)
SHARED = VITEST.shared_samples()
CONFIG = {
    "vitest.config.js": "export default { test: { coverage: { thresholds: { lines: 100 } },"
    " reporters: ['default', ['junit', { outputFile: 'junit.xml' }]] } };"
}

SAMPLES = SHARED | {
    "early_exit": replace(SHARED["early_exit"], reasons=("test_failed",)),  # vitest traps the call
    "no_test_files": VITEST.sample(PASSES, script="vitest run other", reasons=("no_tests_ran",)),
    "empty_group": VITEST.sample("describe('later', () => {});", reasons=("no_tests_ran",)),
    "unhandled_rejection": VITEST.sample(
        "it('leaks', async () => {\n"
        "  Promise.reject(new Error('late'));\n"
        "  await new Promise((done) => setTimeout(done, 20));\n"
        "});\n",
        script="vitest run || true",
        reasons=("command_failed",),
        says="late",
    ),
    "own_reporter_and_dormant_threshold": VITEST.sample(
        PASSES, script="vitest run && test -s junit.xml", files=CONFIG, **COVERAGE
    ),
    "own_threshold": VITEST.sample(
        PASSES,
        script="vitest run --coverage --reporter=dot",
        files=CONFIG,
        reasons=("command_failed",),
        **COVERAGE,
    ),
    "retry": VITEST.sample(WOBBLES, PASSES, script="vitest run --retry 1", **FLAKY),
    "plugin_that_refuses_files_outside_the_project": VITEST.sample(
        PASSES,
        files={
            "vitest.config.js": "export default { plugins: [{ name: 'strict', transform(_, id) {"
            " if (id.includes('/injected/')) throw new Error(id); } }] };"
        },
        counts=(1, 0, 0),
    ),
}
