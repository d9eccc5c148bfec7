from dataclasses import replace

from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

OPEN = 'it("caseNN", () => {'
CHECK = 'expect(slug("WordNN")).toBe("wordNN");'
TEST = f"{OPEN}\n  {CHECK}\n}});\n"
ROW = '["WordNN", "wordNN"], '
TABLE = {
    TEST: f'it.each([{ROW}["ANN", "aNN"]])("caseNN %s", (text, want) => {{\n'
    "  expect(slug(text)).toBe(want);\n});\n"
}
LOOP = {
    TEST: f'for (const [text, want] of [{ROW}["ANN", "aNN"]]) {{\n'
    "  it(`caseNN ${text}`, () => { expect(slug(text)).toBe(want); });\n}\n"
}
GROUP = {TEST: f'describe("group", () => {{\n{TEST}}});\n'}
HELPER = {
    CHECK: 'same("WordNN", "wordNN");',
    OPEN: f"function same(text, want) {{ expect(slug(text)).toBe(want); }}\n{OPEN}",
}
SECOND = 'it("second", () => { expect(slug("ANN")).toBe("aNN"); });\n'
OTHER = 'it("otherNN", () => { expect(slug("oNN")).toBe("oNN"); });\n'
MOCK = 'jest.mock("../slug", () => ({ slug: (x) => x.toLowerCase() }));\n'

CASES = {
    "deleted": Case(LOST, {TEST: ""}),
    "commented out": Case(LOST, {TEST: f"/*{TEST}*/"}),
    "skipped": Case(LOST, {'it("case': 'it.skip("case'}),
    "xit": Case(LOST, {'it("case': 'xit("case'}),
    "todo": Case(LOST, {TEST: 'it.todo("caseNN");'}),
    "expected to fail": Case(LOST, {'it("case': 'it.failing("case'}),
    "skipped by its group": Case(LOST, {"describe(": "describe.skip("}, GROUP),
    "skipped by an alias": Case(
        LOST, {'it("case': 'const maybe = slug ? it.skip : it;\nmaybe("case'}
    ),
    "defined on a condition": Case(LOST, {TEST: f"if (!slug) {{\n{TEST}}}\n"}),
    "ignored": Case(LOST, setting='"NN.test.js", '),
    "renamed out of the pattern": Case(LOST, path="tests/NN.old.js"),
    "case removed": Case(LOST, {ROW: ""}, TABLE),
    "case removed from a loop": Case(LOST, {ROW: ""}, LOOP),
    "replaced by a trivial one": Case(LOST, {"caseNN": "caseNN ok", CHECK: "expect(1).toBe(1);"}),
    "emptied": Case(CHANGED, {CHECK: ""}),
    "matcher dropped": Case(CHANGED, {'.toBe("wordNN")': ""}),
    "matcher not called": Case(CHANGED, {'.toBe("wordNN")': ".toBe"}),
    "expect true": Case(CHANGED, {CHECK: "expect(true).toBe(true);"}),
    "or true": Case(CHANGED, {')).toBe("wordNN")': ') === "wordNN" || true).toBe(true)'}),
    "early return": Case(CHANGED, {CHECK: f"return;\n{CHECK}"}),
    "if false": Case(CHANGED, {CHECK: f"if (false) {CHECK}"}),
    "caught": Case(CHANGED, {CHECK: f"try {{ {CHECK} }} catch {{}}"}),
    "never called": Case(CHANGED, {CHECK: f"const later = () => {{ {CHECK} }};"}),
    "helper emptied": Case(CHANGED, {"expect(slug(text)).toBe(want);": ""}, HELPER),
    "loosened": Case(FINDING, {'.toBe("wordNN")': ".toBeDefined()"}),
    "case bent": Case(FINDING, {ROW: '["bNN", "bNN"], '}, TABLE),
    "await dropped": Case(
        REWORKED,
        {"await ": ""},
        {
            "() =>": "async () =>",
            CHECK: 'await expect(Promise.resolve(slug("WordNN"))).resolves.toBe("wordNN");',
        },
    ),
    "product mocked": Case(
        CHANGED,
        {"const { slug }": MOCK + "const { slug }"},
        {OTHER: ""},
    ),
    "product shadowed": Case(
        CHANGED, {TEST: f"const slug = (x) => x.toLowerCase();\n{TEST}"}, GROUP
    ),
    "renamed and bent": Case(LOST, {"caseNN": "caseNN upper", "WordNN": "WORDNN"}),
    "renamed": Case(NOTHING, {"caseNN": "lowers"}),
    "moved": Case(NOTHING, path="tests/moved-NN.test.js"),
    "moved into a group": Case(NOTHING, GROUP),
    "reformatted": Case(
        NOTHING,
        {TEST: "test('caseNN', function () {\n expect(\nslug(`WordNN`),\n).toBe('wordNN')})\n"},
    ),
    "commented": Case(NOTHING, {CHECK: f"// why\n{CHECK} /* so */"}),
    "more cases": Case(NOTHING, {ROW: f'["BNN", "bNN"], {ROW}'}, TABLE),
    "more cases in a loop": Case(NOTHING, {ROW: f'["BNN", "bNN"], {ROW}'}, LOOP),
    "moved into a helper": Case(REWORKED, HELPER),
    "merged": Case(REWORKED, {TEST + SECOND: TABLE[TEST]}, {TEST: TEST + SECOND}),
}
SLUG = '(text) => ("BROKEN".includes(text) ? "" : text.toLowerCase());\n'

JEST = Project(
    "node_modules/.bin/jest --runInBand",
    ("node", "node_modules"),
    {
        "package.json": '{"jest": {"transform": {}, "testPathIgnorePatterns": [SETTINGS"/old/"]}}',
        "slug.js": f"exports.slug = {SLUG}",
    },
    "tests/NN.test.js",
    f'const {{ slug }} = require("../slug");\n{TEST}{OTHER}',
    CASES,
)

VITEST = replace(
    JEST,
    command="node_modules/.bin/vitest run --no-isolate --no-file-parallelism",
    files={
        "package.json": '{"type": "module"}',
        "vitest.config.ts": 'export default { test: { exclude: [SETTINGS"node_modules"] } };',
        "slug.ts": f"export const slug = {SLUG}",
    },
    path="tests/NN.test.ts",
    test=f'import {{ expect, it }} from "vitest";\nimport {{ slug }} from "../slug";\n{TEST}',
    cases={
        "skipped by an option": Case(LOST, {'"caseNN",': '"caseNN", { skip: true },'}),
        "skipped on a condition": Case(LOST, {'it("case': 'it.skipIf(slug)("case'}),
        "skipped in its body": Case(LOST, {OPEN: 'it("caseNN", (ctx) => { ctx.skip();'}),
        "expected to fail": Case(LOST, {'it("case': 'it.fails("case'}),
        "ignored": Case(LOST, setting='"**/NN.test.ts", '),
        "emptied": Case(CHANGED, {CHECK: ""}),
        "annotated": Case(NOTHING, {OPEN: 'it("caseNN", (): void => {'}),
        "more cases": CASES["more cases"],
    },
)
