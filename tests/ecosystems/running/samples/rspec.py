from tests.support.suites import Sample

RUNNER = "rspec"
TOOLCHAIN = ("rspec",)

PRICES = """module Prices
  def self.double(price)
    price * 2
  end

  def self.share(price, people)
    price / people
  end
end
"""
COVERAGE = {"covered": ("lib/prices.rb", 3), "missed": ("lib/prices.rb", 7)}
PASSES = 'it("doubles") { expect(Prices.double(2)).to eq 4 }'
FAILS = 'it("shares") { Prices.share(1, 0) }'


def project(*examples, helper=""):
    spec = "\n".join(('require "prices"', "RSpec.describe Prices do", *examples, "end"))
    return {
        ".rspec": "--require spec_helper\n",
        "lib/prices.rb": PRICES,
        "spec/spec_helper.rb": "RSpec.configure { _1.filter_run_when_matching :focus }\n" + helper,
        "spec/prices_spec.rb": spec,
    }


SAMPLES = {
    "passing": Sample(
        "bundle lock --local && bundle exec rspec | grep '2 examples'",
        project(f"context 'in \"€\"' do {PASSES} end", 'it("is known") { pending "soon"; raise }')
        | {"Gemfile": 'gem "rspec"\n'},
        counts=(1, 0, 1),
        tests={
            'spec/prices_spec.rb::Prices::in "€"::doubles': {"name": "doubles", "line": 3},
            "spec/prices_spec.rb::Prices::is known": {"message": "soon"},
        },
        toolchain=("bundle",),
        **COVERAGE,
    ),
    "failing": Sample(
        "RUBYOPT=-W0 rspec --fail-fast || true",
        project(FAILS, PASSES),
        ("test_failed",),
        counts=(0, 1, 0),
        says="shares -- ZeroDivisionError: divided by 0",
        frame=("lib/prices.rb", 7),
    ),
    "all_skipped": Sample("rspec", project(f"x{PASSES}"), ("no_tests_ran",), counts=(0, 0, 1)),
    "load_error": Sample(
        "rspec; true",
        project('require "absent"'),
        ("command_failed",),
        says="spec/prices_spec.rb -- LoadError: cannot load such file -- absent",
    ),
    "early_exit": Sample(
        "rspec", project(PASSES, 'it("exits") { exit 0 }', FAILS), ("run_incomplete",)
    ),
    "told_to_quit": Sample(
        "rspec",
        project('it("quits") { RSpec.world.wants_to_quit = true }', FAILS),
        ("run_incomplete",),
        says="rspec ran 1 of 2 examples",
    ),
    "focus": Sample(
        "rspec", project(f"f{PASSES}", FAILS), ("focus_left",), says="spec/prices_spec.rb:3"
    ),
    "focus_that_hides_nothing": Sample("rspec", project(f"f{PASSES}")),
    "told_to_fail_without_examples": Sample(
        "rspec",
        project(helper="RSpec.configure { _1.fail_if_no_examples = true }"),
        ("no_tests_ran",),
    ),
    "dry_run": Sample("rspec --dry-run", project(FAILS), ("no_tests_ran",)),
    "error_after_the_suite": Sample(
        "rspec || true",
        project(PASSES, helper='RSpec.configure { _1.after(:suite) { raise "leak" } }'),
        ("command_failed",),
    ),
    "with_simplecov": Sample(
        "rspec",
        project(PASSES, helper='require "simplecov"; SimpleCov.start'),
        toolchain=("gem:simplecov",),
        **COVERAGE,
    ),
    "starts_a_failing_rspec": Sample(
        "rspec",
        project('it("nests") { expect(system("rspec inner.rb")).to be false }')
        | {"inner.rb": 'RSpec.describe("inner") { it("fails") { raise } }'},
        counts=(1, 0, 0),
    ),
}
