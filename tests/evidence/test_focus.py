import pytest

from keystone.evidence.focus import hidden_by_focus
from keystone.gates.baseline import current_tests
from tests.support.suites import run_project

JEST, MOCHA = "node_modules/.bin/jest", "node_modules/.bin/mocha"
ONLY, PLAIN = "it.only('a', () => {});\n", "it('b', () => {});\n"
NODE = "const it = require('node:test');\nit('a', { only: true }, () => {});\n" + PLAIN
SPEC = "describe 'a' do\n  it('a', :focus) {}\nend\n"
OTHER_SPEC = {"spec/b_spec.rb": "describe 'b' do\n  it('b') {}\nend\n"}
FILTER = "RSpec.configure { |c| c.filter_run_when_matching :focus }; "
JS, RUBY = pytest.mark.toolchain("node", "node_modules"), pytest.mark.toolchain("rspec")
A, B = "test/a.test.js", "test/b.test.js"


@pytest.mark.parametrize(
    ("command", "files", "wanted"),
    [
        pytest.param(JEST, {A: PLAIN + ONLY}, (f"{A}:2",), marks=JS),
        pytest.param(JEST, {A: ONLY + "xit('c', () => {});", B: PLAIN}, (), marks=JS),
        pytest.param(MOCHA, {A: ONLY, B: PLAIN}, (f"{A}:1",), marks=JS),
        pytest.param(MOCHA, {A: f"describe.only('g', () => {{ {PLAIN} }});"}, (), marks=JS),
        pytest.param(f"node --test {A}", {A: NODE}, (), marks=JS),
        pytest.param(f"node --test --test-only {A}", {A: NODE}, (f"{A}:2",), marks=JS),
        pytest.param(
            "node --test --test-only",
            {A: NODE.removesuffix(PLAIN), B: "const it = require('node:test');\n" + PLAIN},
            (f"{A}:2",),
            marks=JS,
        ),
        pytest.param(
            "bun test", {A: ONLY + PLAIN, B: PLAIN}, (f"{A}:1",), marks=pytest.mark.toolchain("bun")
        ),
        pytest.param("rspec", {"spec/a_spec.rb": SPEC, **OTHER_SPEC}, (), marks=RUBY),
        pytest.param(
            "rspec",
            {"spec/a_spec.rb": FILTER + SPEC, **OTHER_SPEC},
            ("spec/a_spec.rb:2",),
            marks=RUBY,
        ),
    ],
)
def test_a_marker_counts_only_when_it_hid_a_test(tmp_path, command, files, wanted):
    root = tmp_path / "project"
    run = run_project(root, files | ({} if command == "rspec" else {"package.json": "{}"}), command)

    assert run.counts.passed
    assert hidden_by_focus(current_tests(root), run) == wanted
