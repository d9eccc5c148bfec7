from tests.support.suites import Sample

RUNNER = "ava"
TOOLCHAIN = ("node", "npm", "npm:ava")

FILE = "test/prices.mjs"
DOUBLES = 'test("doubles", (t) => t.is(2 * 2, 4));'
WRONG = 'test("rounds", (t) => t.is(2 * 2, 5));'
NPM_TEST = "npm test"


def project(*lines):
    source = "\n".join(('import test from "ava";', *lines, ""))
    return {
        "package.json": '{"scripts": {"test": "ava --timeout 2m"}, "ava": {"cache": false}}',
        FILE: source,
    }


SAMPLES = {
    "passing": Sample(
        NPM_TEST,
        project(DOUBLES, 'test.todo("later");', WRONG.replace("test", "test.failing")),
        counts=(1, 0, 2),
        tests={f"{FILE}::doubles": {"name": "doubles"}},
    ),
    "failing": Sample(
        f"{NPM_TEST} || true",
        project(DOUBLES, WRONG),
        ("test_failed",),
        counts=(1, 1, 0),
        says="- 4 + 5",
        frame=(FILE, 3),
    ),
    "all_skipped": Sample(
        NPM_TEST, project(DOUBLES.replace("test", "test.skip")), ("no_tests_ran",)
    ),
    "load_error": Sample(
        NPM_TEST, project('import "./gone.mjs";'), ("command_failed",), says="gone"
    ),
    "early_exit": Sample(
        f"{NPM_TEST} || true",
        project(DOUBLES, 'test("leaves", async () => process.exit(0));'),
        ("run_incomplete",),
    ),
}
