import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.sources.read import (
    is_test_file,
    may_focus,
    may_hold_tests,
    parse_tests,
    read_test_files,
)
from keystone.text.files import MAX_FILE_BYTES
from tests.support.shortcuts import go, java, javascript, python, ruby, rust
from tests.support.sources import parsed

# Ids C1 to C3 stand where they link a criterion; C9 stands where it does not.
LABELLED = {
    "tests/test_a.py": '''
        class TestC1:
            # C2
            @pytest.mark.parametrize("x", ["C9"])
            def test_a(self, x):
                """C3"""
                assert x == "C9"  # C9
        ''',
    "a.test.tsx": """
        describe("C1", () => {
          /** C2 */
          it.each(["C9"])("C3 %s", (x: string) => { expect(<A b="C9" />).toBe(x); });
        });
        """,
    "a_test.go": """
        package a
        // C2
        // C3
        func TestC1(t *testing.T) { t.Fatal("C9") }
        """,
    "src/a.rs": """
        mod c1 {
            /// C2
            #[rstest]
            #[case("C9")]
            // C3
            fn a(#[case] x: &str) { assert_eq!(x, "C9"); }
        }
        """,
    "spec/a_spec.rb": """
        describe "C1" do
          # C2
          it "a", criterion: "C3" do
            expect(a).to eq "C9"
          end
        end
        """,
    "src/test/java/ATest.java": """
        /** C1 */
        class ATest {
          @ParameterizedTest @Tag("C2") @DisplayName("C3") @ValueSource(strings = {"C9"})
          void a(String x) { assertEquals("C9", x); }
        }
        """,
}


def only_test(path, source):
    (file,) = parsed({path: source})
    (test,) = file.tests
    return test


@pytest.mark.parametrize("path", LABELLED)
def test_labels_hold_names_and_comments_but_no_code(path):
    test = only_test(path, LABELLED[path])

    assert all(label in test.labels.upper() for label in ("C1", "C2", "C3"))
    assert "C9" not in test.labels
    assert test.heading.strip() in LABELLED[path].split("\n")[test.lines[0] - 1]


@pytest.mark.parametrize(
    ("path", "holds", "is_test_code"),
    [
        ("tests/helpers.py", True, True),
        ("app/models_test.py", True, True),
        ("app/contest.py", False, False),
        ("src/a.spec.ts", True, True),
        ("src/latest.js", False, False),
        ("node_modules/a/a.test.js", False, False),
        ("pkg/testdata/a_test.go", False, False),
        ("src/lib.rs", True, False),
        ("src/main/java/LoadTest.java", False, False),
        ("tests/data.json", False, False),
    ],
)
def test_files_are_known_by_name(path, holds, is_test_code):
    assert (may_hold_tests(path), is_test_file(path)) == (holds, is_test_code)


def test_a_python_digest_is_the_same_on_every_python():
    source = """
        async def test_a(client, n=1):
            async with client() as c, f(*[x for x in "é" if x], **{"a": lambda y: y}):
                assert f"a{c!r:>{n}}" "b" == f"{c=}"[1:] != -1.0
        """
    assert only_test("test_a.py", source).body == "6bcf314c0c8c"


def test_syntax_we_cannot_read_costs_only_its_own_statement():
    (file,) = parsed({"test_a.py": "@mark\ndef test_a():\n    a ?? b\n\ndef test_b():\n    pass\n"})

    assert file.unparsed
    assert [(test.name, test.lines) for test in file.tests] == [("test_b", (5, 6))]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_how_a_file_was_saved_changes_nothing(encoding):
    source = "it('é', () => {\n  expect(a).toBe(`é\n`);\n});\n"
    saved = source.replace("\n", "\r\n").encode(encoding)

    assert parse_tests("a.test.js", saved).tests == parsed({"a.test.js": source})[0].tests


@pytest.mark.parametrize(
    "data",
    [b" " * (MAX_FILE_BYTES + 1), b"it('a', () => " + b"[" * 5000 + b"]" * 5000 + b")"],
    ids=["large", "deep"],
)
def test_a_file_past_a_limit_is_unparsed(data):
    assert parse_tests("a.test.js", data).unparsed


def test_only_changed_files_are_parsed_again(make_repo):
    repo = make_repo({"test_a.py": "def test_a(): pass", "test_b.py": "", "a.py": ""}, git=False)
    paths = ["test_b.py", "test_a.py", "a.py", "test_gone.py"]
    known = read_test_files(repo.path, paths)
    repo.write({"test_b.py": "def test_b(): pass"})

    same, changed = read_test_files(repo.path, paths, known)

    assert same is known[0]
    assert changed.tests[0].name == "test_b"


def test_rust_product_code_is_no_part_of_a_test():
    source = "fn f() -> u8 { 1 }\n#[cfg(test)] mod tests { #[test] fn a() { assert!(f() > 0); } }"

    test = only_test("src/x/y.rs", source)

    assert test == only_test("src/x/y.rs", source.replace("{ 1 }", "{ 2 }"))
    assert test.groups == ("x", "y", "tests")


def test_a_constant_belongs_to_its_own_group():
    group = 'describe("{0}", () => {{ const x = "{0}"; it("t", () => {{ expect(x).toBe(y) }}) }})\n'
    (file,) = parsed({"a.test.js": group.format("a") + group.format("b")})

    assert [test.values for test in file.tests] == [("a",), ("b",)]


def test_a_go_example_asserts_its_output():
    source = "package a\nfunc ExampleA() {\n\tA()\n\t// Output: 1\n}\nfunc ExampleB() {}\n"

    test = only_test("a_test.go", source)

    assert test.assertions != only_test("a_test.go", source.replace("1", "2")).assertions


def test_junit_5_markers_and_rows():
    source = """
        class ATest {
          static Stream<String> rows() { return Stream.of("a", "b"); }
          @Disabled("later") @ParameterizedTest @MethodSource("rows")
          void a(String x) { assertThat(x); }
        }
        """
    test = only_test("src/test/java/ATest.java", source)

    assert (test.skip, test.assertions) == ('@Disabled("later")', ())
    assert [row.text for row in test.rows] == ['"a"', '"b"']


def test_a_rails_test_has_the_name_that_its_runner_reports():
    source = 'class A < B\n  test "the truth" do\n    assert a\n  end\nend\n'

    assert only_test("test/a_test.rb", source).key == "test/a_test.rb::A::test_the_truth"


def test_the_focus_prefilter_passes_over_plain_files():
    assert may_focus("a.test.js", b"test('a', { only: true }, f)")
    assert may_focus("spec/a_spec.rb", b"fit 'a' do end")
    assert not may_focus("a.test.js", b"it('fits', f)")
    assert not may_focus("test_a.py", b"only")


PROJECTS = (python.PYTEST, javascript.JEST, go.GO, rust.CARGO, ruby.RSPEC, java.MAVEN)
SOURCES = [item for project in PROJECTS for item in project.after().items()]


@given(st.sampled_from(SOURCES), st.integers(0, 300), st.integers(0, 20), st.binary(max_size=4))
def test_a_damaged_file_is_read_without_an_error(source, start, length, noise):
    path, data = source[0], source[1].encode()

    file = parse_tests(path, data[:start] + noise + data[start + length :])

    assert all(1 <= test.lines[0] <= test.lines[1] for test in file.tests)
