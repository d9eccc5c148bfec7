from tests.support.javascript import FAILS, PASSES, Dialect

RUNNER = "bun"
TOOLCHAIN = ("bun",)

BUN = Dialect("bun test", "import { describe, it } from 'bun:test';", is_module=True, manager="bun")

SAMPLES = BUN.shared_samples() | {
    "empty_file": BUN.sample(reasons=("no_tests_ran",)),
    "no_test_files": BUN.sample(PASSES, script="bun test other", reasons=("no_tests_ran",)),
    "stops_at_first_failure": BUN.sample(
        FAILS, PASSES, script="bun test --bail", reasons=("test_failed",)
    ),
    "own_report_file": BUN.sample(
        PASSES, script="bun test --reporter=junit --reporter-outfile=r.xml", counts=(1, 0, 0)
    ),
    "workers": BUN.sample(
        PASSES,
        script="bun test --parallel=2",
        files={"test/more.test.js": "import { it } from 'bun:test'; it('too', () => {});"},
        counts=(2, 0, 0),
    ),
}
