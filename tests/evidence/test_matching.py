import pytest

from keystone.evidence import matching
from keystone.evidence.matching import TestIndex, match_sources, spellings
from tests.support.sources import parsed, result

FILES = parsed(
    {
        "tests/base.py": "class Mixin:\n    def test_shared(self): pass\n",
        "tests/test_a.py": "def test_a(): pass\nclass TestB(Mixin):\n    def test_a(self): pass\n",
        "a.test.js": """
            describe.each([1])("size %i", () => { it("fits", f) });
            describe("sums", () => { it.each([1])("adds %i to $b", f); it(`${x} works`, f) });
            it("adds 1 to 2", f);
            """,
        "p/a_test.go": "package p\nfunc TestA(t *T) {}\nfunc (s *S) TestM() {}\n",
        "q/a_test.go": "package q\nfunc TestA(t *T) {}\n",
        "src/a.rs": "mod tests { #[test] fn t() {} #[rstest] #[case(1)] fn r(x: u8) {} }",
        "src/b.rs": "mod tests { #[test] fn t() {} }",
        "src/test/ATest.java": 'class ATest { @Test @DisplayName("Is a") void a() {} }',
        "src/test/BTest.java": "class BTest { @Test void a() {} }",
    }
)
GO = {"file": None, "name": "TestA"}


@pytest.mark.parametrize(
    ("ran", "key"),
    [
        (result("tests/test_a.py::test_a[1]"), "tests/test_a.py::test_a"),
        (result("tests/test_a.py::TestB::test_a"), "tests/test_a.py::TestB::test_a"),
        (result("tests/test_a.py::TestB::test_shared"), "tests/base.py::Mixin::test_shared"),
        (result("a.test.js::size 1::fits"), "a.test.js::size …::fits"),
        (result("a.test.js::sums::adds 1 to 3"), "a.test.js::sums::adds … to …"),
        (result("a.test.js::sums::adds 1 to 2"), "a.test.js::sums::adds … to …"),
        (result("a.test.js::sums::zero works"), "a.test.js::sums::… works"),
        (result("m/q::TestA/sub", folder="q", **GO), "q/a_test.go::TestA"),
        (result("m/p::TestA/TestM", folder="p", **GO), "p/a_test.go::S::TestM"),
        (result("lib::b::tests::t", file=None, folder="."), "src/b.rs::b::tests::t"),
        (result("src/a.rs::a::tests::r::case_1"), "src/a.rs::a::tests::r"),
        (result("x::BTest::a", file=None), "src/test/BTest.java::BTest::a"),
        (result("x::ATest::Is a", file=None), "src/test/ATest.java::ATest::a"),
        (result("slug.py::slug.slug"), None),
    ],
)
def test_a_result_finds_its_source(ran, key):
    source = match_sources([ran], FILES).get(ran.id)

    assert (source and source.key) == key


IDS = [
    "tests/test_a.py::test_a[1]",
    "tests/test_a.py::test_a[2]",
    "tests/test_a.py::test_ab",
    "tests/test_b.py::TestB::test_a",
    "a.test.js::sums::adds up",
]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("test_a", [0, 1, 3]),
        ("test_a[2]", [1]),
        ("TestB::test_a", [3]),
        ("TestB.test_a", [3]),
        ("tests.test_b.TestB.test_a", [3]),
        ("./tests/test_a.py::test_a", [0, 1]),
        ("test_b.py::test_a", [3]),
        ("tests/test_a.py", [0, 1, 2]),
        ("adds up", [4]),
        ("sums adds up", [4]),
        ("adds", []),
        ("", []),
    ],
)
def test_the_names_that_users_give(name, wanted):
    found = TestIndex(map(result, IDS)).named(name)

    assert [each.id for each in found] == [IDS[index] for index in wanted]


def test_a_go_test_answers_to_its_file_and_a_subtest_to_its_path():
    results = [result(f"m/{x}::TestA/one", folder=x, **GO) for x in "pq"]
    index = TestIndex(results, match_sources(results, FILES))

    assert index.named("q/a_test.go::TestA") == (results[1],)
    assert index.named("TestA/one") == tuple(results)


def test_a_name_is_tried_only_on_the_results_that_share_its_rarest_word(monkeypatch):
    results = [result(f"t/test_{n}.py::Test{m}::test_it") for n in range(40) for m in range(50)]
    index, tried = TestIndex(results), []
    monkeypatch.setattr(matching, "spellings", lambda *x: tried.append(x) or spellings(*x))

    assert index.named("t.test_7.Test9.test_it") == (results[7 * 50 + 9],)
    assert len(tried) == 40
