from tests.ecosystems.running.samples.rspec import COVERAGE, PRICES
from tests.support.suites import Sample

RUNNER = "minitest"
TOOLCHAIN = ("rake", "gem:minitest")

HEAD = """require "minitest/autorun"
require "prices"
class PricesTest < Minitest::Test
  i_suck_and_my_tests_are_order_dependent!"""
PASSES = "def test_a_doubles; assert_equal 4, Prices.double(2); end"
FAILS = "def test_z_shares; assert_equal 3, Prices.share(4, 2); end"
ONE_FILE = "ruby -Ilib test/prices_test.rb"


def project(*tests):
    return {
        "Rakefile": 'require "rake/testtask"\nRake::TestTask.new { _1.pattern = "test/*_test.rb" }',
        "lib/prices.rb": PRICES,
        "test/prices_test.rb": "\n".join((HEAD, *tests, "end\n")),
    }


SAMPLES = {
    "passing": Sample(
        "rake test",
        project(PASSES)
        | {"test/cart_test.rb": 'require "minitest/autorun"\ndescribe("Cart") { it("is new") {} }'},
        counts=(2, 0, 0),
        tests={
            "test/prices_test.rb::PricesTest::test_a_doubles": {"line": 5},
            "test/cart_test.rb::Cart::is new": {"groups": ("Cart",)},
        },
        **COVERAGE,
    ),
    "failing": Sample(
        f"{ONE_FILE} --no-plugins || true",
        project(FAILS, PASSES),
        ("test_failed",),
        counts=(1, 1, 0),
        says="test_z_shares -- Expected: 3 Actual: 2",
        frame=("test/prices_test.rb", 5),
    ),
    "all_skipped": Sample(
        ONE_FILE, project("def test_waits; skip; end"), ("no_tests_ran",), counts=(0, 0, 1)
    ),
    "load_error": Sample(
        "rake test; true",
        project('require "absent"'),
        ("command_failed",),
        says="test/prices_test.rb -- LoadError",
    ),
    "early_exit": Sample(
        ONE_FILE, project(PASSES, "def test_b; exit!(0); end", FAILS), ("run_incomplete",)
    ),
    "interrupted": Sample(
        ONE_FILE, project(PASSES, "def test_b; raise Interrupt; end", FAILS), ("run_incomplete",)
    ),
    "exit_while_loading": Sample(ONE_FILE, project(PASSES, "exit 0", FAILS), ("run_incomplete",)),
    "filter_matches_nothing": Sample(f"{ONE_FILE} -n absent", project(PASSES), ("no_tests_ran",)),
}
