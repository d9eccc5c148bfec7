from tests.support.suites import Sample

RUNNER = "exunit"
TOOLCHAIN = ("mix",)

FILE = "test/prices_test.exs"
MIX = """defmodule Prices.MixProject do
  use Mix.Project
  def project, do: [app: :prices, version: "1.0.0", aliases: [check: "test"]]
end
"""
PRICES = """defmodule Prices do
  @doc "    iex> Prices.double(1)\\n    2"
  def double(price), do: price * 2
  def refuse, do: raise("too \\"late\\"")
end
"""
OWN_OPTIONS = 'test "sees its own", do: assert(System.get_env("ELIXIR_ERL_OPTIONS") == "+S 2")'
DOUBLES = 'test "doubles", do: assert(Prices.double(2) == 4)'


def project(*lines):
    body = "\n".join(lines)
    return {
        "mix.exs": MIX,
        "lib/prices.ex": PRICES,
        "test/test_helper.exs": "ExUnit.start(formatters: [], exclude: [:slow])\n",
        FILE: f"defmodule PricesTest do\nuse ExUnit.Case\n{body}\nend\n",
    }


SAMPLES = {
    "passing": Sample(
        "MIX_ENV=test mix check",
        project(f'describe "à price" do\n{DOUBLES}\nend', "doctest Prices", "@tag :slow", DOUBLES),
        counts=(2, 0, 1),
        tests={
            f"{FILE}::PricesTest::à price::doubles": {"line": 4, "name": "doubles"},
            f"{FILE}::PricesTest::doctest Prices.double/1": {},
        },
    ),
    "failing": Sample(
        "mix test --seed 0 || true",
        project(DOUBLES, 'test "refuses", do: Prices.refuse()', 'test "is", do: assert(1 == 2)'),
        ("test_failed",),
        counts=(1, 2, 0),
        says='refuses -- (RuntimeError) too "late"',
        frame=("lib/prices.ex", 4),
    ),
    "all_skipped": Sample("mix test", project("@tag :skip", DOUBLES), ("no_tests_ran",)),
    "load_error": Sample("mix test", project("unknown()"), ("command_failed",), says="unknown"),
    "early_exit": Sample(
        "mix test", project(DOUBLES, 'test "halts", do: System.halt(0)'), ("run_incomplete",)
    ),
    "the_projects_own_options": Sample(
        "ELIXIR_ERL_OPTIONS='+S 2' mix test", project(OWN_OPTIONS), counts=(1, 0, 0)
    ),
    "setup_fails": Sample(
        "mix test || true",
        project("setup_all do: Prices.refuse()", DOUBLES),
        ("test_failed",),
        says="late",
    ),
}
