"""The sample projects that every JavaScript runner shares."""

import json
from dataclasses import dataclass, replace

from tests.support.suites import Sample

TEST_FILE = "test/prices.test.js"
PRICES = """\
function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}
function refund() {
  throw new RangeError("nothing to refund");
}
"""
PASSES = "it('adds up', () => { assert.equal(total([1, 2]), 3); });\n"
FAILS = "it('refunds', () => { refund(); });\n"
SKIPPED = "it.skip('later', () => {});\n"
WOBBLES = "let tries = 0; it('wobbles', () => { assert.ok(++tries > 1); });\n"
FLAKY = {
    "counts": (2, 0, 0),
    "tests": {f"{TEST_FILE}::wobbles": {"flaky": True}, f"{TEST_FILE}::adds up": {"flaky": False}},
}
COVERAGE = {"covered": ("prices.js", 2), "missed": ("prices.js", 5)}


@dataclass(frozen=True)
class Dialect:
    """`head` is the one line that gives a test file its `it` and `describe`."""

    script: str
    head: str = ""
    is_module: bool = False
    manager: str = "npm"

    def project(self, *tests, script=None, files=None):
        if self.is_module:
            imports = "import assert from 'assert'; import { total, refund } from '../prices.js';"
            exports = "export { total, refund };\n"
        else:
            imports = "const assert = require('assert'), { total, refund } = require('../prices');"
            exports = "module.exports = { total, refund };\n"
        manifest = {
            "scripts": {"test": script or self.script},
            "type": "module" if self.is_module else "commonjs",
        }
        return {
            "package.json": json.dumps(manifest),
            "prices.js": PRICES + exports,
            TEST_FILE: f"{self.head}\n{imports}\n{''.join(tests)}",
            **(files or {}),
        }

    def sample(self, *tests, script=None, files=None, **expected):
        project = self.project(*tests, script=script, files=files)
        return Sample(f"{self.manager} run test", project, **expected)

    def under(self, manager, sample):
        return replace(sample, command=f"{manager} run test", toolchain=(manager,))

    def shared_samples(self):
        absent = "import './absent.js';\n" if self.is_module else "require('./absent.js');\n"
        fails_once = "it('refunds', () => { if (process.env.REFUND) refund(); });\n"
        load = "await import" if self.is_module else "require"
        nested = f"({load}('child_process')).spawnSync('REFUND=1 {self.script}', {{ shell: true }})"
        return {
            "passing": self.sample(
                f"describe('prices', () => {{ describe('Cart.total', () => {{\n{PASSES}}}); }});\n",
                SKIPPED,
                counts=(1, 0, 1),
                tests={
                    f"{TEST_FILE}::prices::Cart.total::adds up": {
                        "name": "adds up",
                        "groups": ("prices", "Cart.total"),
                        "line": 4,
                    }
                },
                **COVERAGE,
            ),
            "failing": self.sample(
                PASSES,
                FAILS,
                reasons=("test_failed",),
                counts=(1, 1, 0),
                says="nothing to refund",
                frame=("prices.js", 5),
            ),
            "all_skipped": self.sample(SKIPPED, reasons=("no_tests_ran",), counts=(0, 0, 1)),
            "load_error": self.sample(
                absent,
                PASSES,
                script=f"{self.script} || true",
                reasons=("command_failed",),
                counts=(0, 0, 0),
                says="absent.js",
            ),
            "early_exit": self.sample(
                PASSES, "it('exits', () => { process.exit(0); });\n", reasons=("run_incomplete",)
            ),
            "chain": self.sample(
                fails_once,
                script=f"REFUND=1 {self.script}; NODE_OPTIONS=--no-warnings {self.script}",
                reasons=("test_failed",),
                counts=(1, 1, 0),
            ),
            "nested_run": self.sample(
                "it('runs the runner', async function () {\n"
                "  if (process.env.REFUND) refund();\n"
                "  if (this && this.timeout) this.timeout(0);\n"
                f"  {nested};\n"
                f"}}{'' if 'node' in self.script else ', 60000'});\n",
                counts=(1, 0, 0),
            ),
        }
