import pytest

from keystone.evidence.matching import match_sources
from tests.support.sources import parsed, result

FILE = "tests/prices.cpp"


def only_test(source):
    [file] = parsed({FILE: source})
    assert not file.unparsed
    [test] = file.tests
    return test


@pytest.mark.parametrize(
    ("source", "groups", "name"),
    [
        (
            'namespace a {\nTEST_F(Prices, Doubles) { EXPECT_EQ(4, f(2)) << "why"; } }',
            ("Prices",),
            "Doubles",
        ),
        (
            'TEST_CASE("it doubles", "[a]") { SECTION("b") { REQUIRE(f(2) == 4); } }',
            (),
            "it doubles",
        ),
        ('SCENARIO("a sale") { GIVEN("b") { CHECK_FALSE(f(2)); } }', (), "Scenario: a sale"),
        (
            "void doubles(void) { TEST_ASSERT_TRUE(f(2)); }\nint main() { RUN_TEST(doubles); }",
            (),
            "doubles",
        ),
        ("TEST(Prices, Doubles) { static_assert(f(2) == 4); }", ("Prices",), "Doubles"),
        ("BOOST_AUTO_TEST_CASE(doubles) { BOOST_TEST(f(2) == 4); }", (), "doubles"),
    ],
)
def test_each_framework_is_read(source, groups, name):
    test = only_test(source)
    assert (test.groups, test.name, len(test.assertions), test.skip) == (groups, name, 1, "")
    assert match_sources([result(f"::{name}", file=None, groups=groups)], parsed({FILE: source}))


@pytest.mark.parametrize(
    "source",
    [
        "TEST(Prices, DISABLED_Doubles) { EXPECT_EQ(4, f(2)); }",
        'TEST(Prices, Doubles) { GTEST_SKIP() << "later"; EXPECT_EQ(4, f(2)); }',
        "#if 0\nTEST(Prices, Doubles) { EXPECT_EQ(4, f(2)); }\n#endif\n",
        'TEST_CASE("Doubles", "[.]") { REQUIRE(f(2) == 4); }',
        'TEST_CASE("Doubles" * doctest::skip()) { CHECK(f(2) == 4); }',
    ],
)
def test_a_switched_off_test_keeps_its_name(source):
    test = only_test(source)
    assert (test.name, bool(test.skip)) == ("Doubles", True)


@pytest.mark.parametrize(
    "body",
    ["EXPECT_TRUE(true);", "return; EXPECT_EQ(4, f(2));", "\n#if 0\nASSERT_EQ(4, f(2));\n#endif\n"],
)
def test_a_check_that_cannot_fail_is_none(body):
    assert not only_test(f"TEST(Prices, Doubles) {{ {body} }}").assertions


def test_the_projects_own_cmake_function_adds_a_test():
    lists = (
        "function(add_unit_test x)\nadd_test(unit.${x} ${x})\nendfunction()\nadd_unit_test(tax)\n"
    )
    files = parsed({"CMakeLists.txt": lists})
    assert match_sources([result("::unit.tax", file=None)], files)["::unit.tax"].lines == (4, 4)
