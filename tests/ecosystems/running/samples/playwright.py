"""No sample opens a page, so no browser is needed."""

import json

from tests.support.suites import Sample

RUNNER = "playwright"
TOOLCHAIN = ("npm", "npm:@playwright/test")

FILE = "e2e/shop.spec.js"
PASSES = "test('sells', () => { expect(1 + 1).toBe(2); });\n"
FAILS = "test('refunds', () => { expect(1 + 1).toBe(3); });\n"


def sample(*tests, script="playwright test", config="", **expected):
    files = {
        "package.json": json.dumps({"scripts": {"test": script}}),
        "playwright.config.js": f"module.exports = {{ workers: 1, {config} }};",
        FILE: "const { test, expect } = require('@playwright/test');\n" + "".join(tests),
    }
    return Sample("npm test", files, **expected)


SAMPLES = {
    "passing": sample(
        f"test.describe('shop', () => {{ {PASSES} }});",
        "test.fail('is known', () => { throw new Error('known'); });",
        "test('skips itself', () => { test.skip(); });",
        "test('wobbles', () => { expect(test.info().retry).toBe(1); });",
        script="playwright test && test -s out.xml",
        config="retries: 1, projects: [{ name: 'a' }],"
        " reporter: [['junit', { outputFile: 'out.xml' }]]",
        counts=(2, 0, 2),
        tests={
            f"{FILE}::shop::sells[a]": {"name": "sells", "line": 2, "flaky": False},
            f"{FILE}::wobbles[a]": {"flaky": True},
        },
    ),
    "failing": sample(
        FAILS,
        PASSES,
        script="playwright test -x || true",
        reasons=("test_failed",),
        counts=(0, 1, 0),
        says="Expected: 3, Received: 2",
        frame=(FILE, 2),
    ),
    "all_skipped": sample(FAILS.replace("test(", "test.skip("), reasons=("no_tests_ran",)),
    "no_test_files": sample(PASSES, script="playwright test other", reasons=("no_tests_ran",)),
    "load_error": sample("require('./absent');", reasons=("command_failed",), says="absent"),
    "early_exit": sample(PASSES, "test('exits', () => process.exit(0));", reasons=("test_failed",)),
    "only": sample(
        f"test.describe.only('shop', () => {{ {PASSES} }});",
        FAILS,
        reasons=("focus_left",),
        says=f"{FILE}:2",
    ),
}
