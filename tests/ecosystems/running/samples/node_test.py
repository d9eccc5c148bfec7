from tests.support.javascript import FAILS, PASSES, Dialect

RUNNER = "node:test"
TOOLCHAIN = ("npm",)

NODE = Dialect("node --test", "const { describe, it, after } = require('node:test');")

SAMPLES = NODE.shared_samples() | {
    "empty_file": NODE.sample(reasons=("no_tests_ran",)),
    "one_file_exits_as_it_loads": NODE.sample(
        PASSES, files={"test/other.test.js": "process.exit(0);"}, reasons=("run_incomplete",)
    ),
    "failing_todo": NODE.sample(PASSES, FAILS.replace("it(", "it.todo("), counts=(1, 0, 1)),
    "own_reporter": NODE.sample(PASSES, script="node --test --test-reporter=dot", counts=(1, 0, 0)),
    "run_as_a_script": NODE.sample(
        PASSES, FAILS, script="node test/prices.test.js", reasons=("test_failed",), counts=(1, 1, 0)
    ),
    "failing_hook": NODE.sample(
        f"describe('prices', () => {{ after(refund); {PASSES} }});",
        script="node --test || true",
        reasons=("command_failed",),
    ),
    "subtests": NODE.sample(
        "it('outer', async (t) => { await t.test('inner', () => {}); });",
        tests={"test/prices.test.js::outer::inner": {"status": "passed"}},
    ),
}
