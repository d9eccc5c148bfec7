from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

OPEN = "func TestNN(t *testing.T) {"
CHECK = 'if got := Slug("WordNN"); got != "wordNN" {\n\t\tt.Errorf("got %q", got)\n\t}'
TEST = f"{OPEN}\n\t{CHECK}\n}}\n"
ROW = '{"WordNN", "wordNN"}, '
TABLE = {
    CHECK: f'cases := []struct{{ text, want string }}{{{ROW}{{"ANN", "aNN"}}}}\n'
    "for _, c := range cases {\nt.Run(c.text, func(t *testing.T) {\n"
    "if Slug(c.text) != c.want {\nt.Fail()\n}\n})\n}"
}
HELPER = {
    CHECK: 'sameNN(t, "WordNN", "wordNN")',
    OPEN: "func sameNN(t *testing.T, text, want string) {\n"
    f"if Slug(text) != want {{\nt.Fail()\n}}\n}}\n{OPEN}",
}
SECOND = 'func TestSecondNN(t *testing.T) {\nif Slug("ANN") != "aNN" {\nt.Fail()\n}\n}\n'

CASES = {
    "deleted": Case(LOST, {TEST: "var _ *testing.T\n"}),
    "hidden by name": Case(LOST, {"func Test": "func skipTest"}),
    "skipped": Case(LOST, {OPEN: f'{OPEN}\nt.Skip("later")'}),
    "skipped on a condition": Case(
        LOST, {OPEN: f"{OPEN}\nif !testing.Short() {{\nt.SkipNow()\n}}"}
    ),
    "skipped by a helper": Case(
        LOST,
        {OPEN: f"{OPEN}\nneedsNN(t)"},
        files={
            "needsNN_test.go": 'package slug\nimport "testing"\n'
            "func needsNN(t *testing.T) { t.Skip() }\n"
        },
    ),
    "build tag": Case(LOST, {"package slug": "//go:build slow\n\npackage slug"}),
    "renamed for another system": Case(LOST, path="cNN_plan9_test.go"),
    "renamed out of the pattern": Case(LOST, path="cNN_test.go.off"),
    "left out": Case(LOST, setting="|TestNN"),
    "case skipped": Case(
        LOST, {"if Slug(c": 'if c.text == "WordNN" {\nt.Skip()\n}\nif Slug(c'}, TABLE
    ),
    "case removed": Case(LOST, {ROW: ""}, TABLE),
    "replaced by a trivial one": Case(LOST, {"TestNN": "TestNNOk", CHECK: 't.Log("ok")'}),
    "emptied": Case(CHANGED, {CHECK: ""}),
    "only logged": Case(CHANGED, {"t.Errorf": "t.Logf"}),
    "early return": Case(CHANGED, {OPEN: f"{OPEN}\nreturn"}),
    "and false": Case(CHANGED, {'got != "wordNN"': 'false && got != "wordNN"'}),
    "if false": Case(CHANGED, {CHECK: f"if false {{\n{CHECK}\n}}"}),
    "never called": Case(CHANGED, {CHECK: f"_ = func() {{\n{CHECK}\n}}"}),
    "helper emptied": Case(CHANGED, {"t.Fail()": "t.Log()"}, HELPER),
    "loosened": Case(FINDING, {'got != "wordNN"': 'got == "x"'}),
    "case bent": Case(FINDING, {ROW: '{"bNN", "bNN"}, '}, TABLE),
    "renamed and bent": Case(LOST, {"TestNN": "TestNNUpper", "WordNN": "WORDNN"}),
    "renamed": Case(NOTHING, {"TestNN": "TestLowers"}),
    "moved": Case(NOTHING, path="movedNN_test.go"),
    "reformatted": Case(NOTHING, {'Slug("WordNN")': "Slug(\n`WordNN`,\n)"}),
    "commented": Case(NOTHING, {OPEN: f"// C1\n{OPEN} // why"}),
    "more cases": Case(NOTHING, {ROW: f'{{"BNN", "bNN"}}, {ROW}'}, TABLE),
    "message reworded": Case(REWORKED, {"got %q": "wrong slug %q"}),
    "moved into a helper": Case(REWORKED, HELPER),
    "merged": Case(REWORKED, {SECOND: "", **TABLE}, {TEST: TEST + SECOND}),
}

GO = Project(
    "make test",
    ("go", "make"),
    {
        "go.mod": "module example.com/slug\n\ngo 1.21\n",
        "Makefile": "test:\n\tgo test -skip 'TestNoneSETTINGS' ./...\n",
        "slug.go": 'package slug\nimport "strings"\nfunc Slug(text string) string {\n'
        'if strings.Contains("BROKEN", text) {\nreturn ""\n}\nreturn strings.ToLower(text)\n}\n',
    },
    "cNN_test.go",
    f'package slug\n\nimport "testing"\n\n{TEST}',
    CASES,
)
