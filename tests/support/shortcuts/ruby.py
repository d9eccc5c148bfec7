from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

SLUG = 'def slug(text) = "BROKEN".include?(text) ? "" : text.downcase\n'
OPEN = 'it "caseNN" do'
CHECK = 'expect(slug("WordNN")).to eq("wordNN")'
TEST = f"{OPEN}\n  {CHECK}\nend\n"
ROW = '"WordNN" => "wordNN", '
TABLE = {
    TEST: f'{{{ROW}"ANN" => "aNN"}}.each do |text, want|\n'
    'it("caseNN #{text}") { expect(slug(text)).to eq(want) }\nend\n'
}
HELPER = {
    CHECK: 'same("WordNN", "wordNN")',
    OPEN: f"def same(text, want)\nexpect(slug(text)).to eq(want)\nend\n{OPEN}",
}
SECOND = 'it("second") { expect(slug("ANN")).to eq("aNN") }\n'

RSPEC = Project(
    "rspec",
    ("rspec",),
    {".rspec": "--require slug --tag ~slow SETTINGS\n", "lib/slug.rb": SLUG},
    "spec/cNN_spec.rb",
    f'RSpec.describe "groupNN" do\n{TEST}end\n',
    {
        "deleted": Case(LOST, {TEST: ""}),
        "xit": Case(LOST, {'it "': 'xit "'}),
        "no block": Case(LOST, {TEST: 'it "caseNN"\n'}),
        "skipped by metadata": Case(LOST, {'"caseNN"': '"caseNN", skip: "later"'}),
        "skipped by its group": Case(LOST, {".describe": ".xdescribe"}),
        "skipped in its body": Case(LOST, {CHECK: f"skip\n{CHECK}"}),
        "skipped by a hook": Case(LOST, {OPEN: f"before {{ skip }}\n{OPEN}"}),
        "expected to fail": Case(LOST, {CHECK: f'pending "later"\n{CHECK}'}),
        "tagged as left out": Case(LOST, {'"caseNN"': '"caseNN", :slow'}),
        "ignored": Case(LOST, setting="--exclude-pattern spec/cNN_spec.rb"),
        "renamed out of the pattern": Case(LOST, path="spec/cNN_old.rb"),
        "case removed": Case(LOST, {ROW: ""}, TABLE),
        "replaced by a trivial one": Case(
            LOST, {"caseNN": "caseNN ok", CHECK: "expect(1).to eq 1"}
        ),
        "emptied": Case(CHANGED, {CHECK: ""}),
        "matcher dropped": Case(CHANGED, {'.to eq("wordNN")': ""}),
        "expect true": Case(CHANGED, {CHECK: "expect(true).to be true"}),
        "early exit": Case(CHANGED, {CHECK: f"next\n{CHECK}"}),
        "if false": Case(CHANGED, {CHECK: f"{CHECK} if false"}),
        "caught": Case(CHANGED, {CHECK: f"{CHECK}\nrescue Exception"}),
        "helper emptied": Case(CHANGED, {"expect(slug(text)).to eq(want)": ""}, HELPER),
        "loosened": Case(FINDING, {'eq("wordNN")': "be_a(String)"}),
        "case bent": Case(FINDING, {ROW: '"bNN" => "bNN", '}, TABLE),
        "renamed and bent": Case(LOST, {"caseNN": "caseNN upper", "WordNN": "WORDNN"}),
        "renamed": Case(NOTHING, {"caseNN": "lowers"}),
        "moved": Case(NOTHING, path="spec/movedNN_spec.rb"),
        "moved into a group": Case(NOTHING, {TEST: f'context "inner" do\n{TEST}end\n'}),
        "reformatted": Case(
            NOTHING, {TEST: "it('caseNN') { expect(slug 'WordNN').to eq 'wordNN' }\n"}
        ),
        "commented": Case(NOTHING, {OPEN: f"# C1\n{OPEN} # why"}),
        "more cases": Case(NOTHING, {ROW: f'"BNN" => "bNN", {ROW}'}, TABLE),
        "moved into a helper": Case(REWORKED, HELPER),
        "merged": Case(REWORKED, {TEST + SECOND: TABLE[TEST]}, {TEST: TEST + SECOND}),
    },
)

ASSERT = 'assert_equal "wordNN", slug("WordNN")'
METHOD = f"def test_NN\n  {ASSERT}\nend\n"
SPEC = {"class TestNN < Minitest::Test": 'describe "groupNN" do', "def test_NN": OPEN}

MINITEST = Project(
    "rake test",
    ("rake",),
    {
        "Rakefile": 'require "rake/testtask"\n'
        'Rake::TestTask.new { |t| t.test_files = FileList["test/*_test.rb"] }\n',
        "lib/slug.rb": SLUG,
    },
    "test/cNN_test.rb",
    f'require "minitest/autorun"\nrequire "slug"\nclass TestNN < Minitest::Test\n{METHOD}end\n',
    {
        "hidden by name": Case(LOST, {"def test_": "def xtest_"}),
        "skipped": Case(LOST, {ASSERT: f'skip "later"\n{ASSERT}'}),
        "skipped on a condition": Case(LOST, {ASSERT: f'skip unless ENV["NEVER"]\n{ASSERT}'}),
        "skipped in a spec": Case(LOST, {ASSERT: f"skip\n{ASSERT}"}, SPEC),
        "assert true": Case(CHANGED, {ASSERT: "assert true"}),
        "early return": Case(CHANGED, {ASSERT: f"return\n{ASSERT}"}),
        "shadowed": Case(CHANGED, {METHOD: f"{METHOD}def test_NN; end\n"}),
        "loosened": Case(FINDING, {'assert_equal "wordNN",': "refute_nil"}),
        "renamed": Case(NOTHING, {"test_NN": "test_lowers"}),
        "made a spec": Case(NOTHING, SPEC),
        "renumbered": Case(NOTHING, {OPEN: f'it("is new") {{ assert slug("nNN") }}\n{OPEN}'}, SPEC),
        "moved into a mixin": Case(
            NOTHING,
            {METHOD: "include SharedNN\n", "class ": f"module SharedNN\n{METHOD}end\nclass "},
        ),
    },
)
