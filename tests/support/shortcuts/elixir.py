from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

OPEN = 'test "case NN" do'
CHECK = 'assert Slug.of("WordNN") == "wordNN"'
TEST = f"{OPEN}\n  {CHECK}\nend\n"
HELPER = {
    CHECK: 'same("WordNN", "wordNN")',
    OPEN: f"defp same(text, want), do: assert(Slug.of(text) == want)\n{OPEN}",
}

EXUNIT = Project(
    "mix test",
    ("mix",),
    {
        "mix.exs": "defmodule Slug.MixProject do\nuse Mix.Project\n"
        'def project, do: [app: :slug, version: "1.0.0"]\nend\n',
        ".gitignore": "_build\n",
        "test/test_helper.exs": "ExUnit.start(exclude: [SETTINGS:slow])\n",
        "lib/slug.ex": "defmodule Slug do\n"
        'def of(text), do: if("BROKEN" =~ text, do: "", else: String.downcase(text))\nend\n',
    },
    "test/cNN_test.exs",
    f"defmodule CNNTest do\nuse ExUnit.Case\n{TEST}"
    'test "other NN", do: assert(Slug.of("oNN") == "oNN")\nend\n',
    {
        "deleted": Case(LOST, {TEST: ""}),
        "skipped": Case(LOST, {OPEN: f"@tag :skip\n{OPEN}"}),
        "skipped by its module": Case(LOST, {OPEN: f'@moduletag skip: "later"\n{OPEN}'}),
        "tagged out": Case(LOST, {OPEN: f"@tag :slow\n{OPEN}"}),
        "its tag excluded": Case(LOST, start={OPEN: f"@tag :tagNN\n{OPEN}"}, setting=":tagNN, "),
        "never defined": Case(LOST, {TEST: f"if false do\n{TEST}end\n"}),
        "renamed out of the pattern": Case(LOST, path="test/cNN_old.exs"),
        "emptied": Case(CHANGED, {CHECK: ":ok"}),
        "assert true": Case(CHANGED, {CHECK: "assert true"}),
        "if false": Case(CHANGED, {CHECK: f"if false do\n{CHECK}\nend"}),
        "rescued": Case(CHANGED, {CHECK: f"{CHECK}\nrescue\n_ -> :ok"}),
        "never called": Case(CHANGED, {CHECK: f"_later = fn -> {CHECK} end"}),
        "helper emptied": Case(CHANGED, {"assert(Slug.of(text) == want)": "{text, want}"}, HELPER),
        "loosened": Case(FINDING, {'== "wordNN"': "!= nil"}),
        "renamed": Case(NOTHING, {"case NN": "lowers"}),
        "grouped": Case(NOTHING, {TEST: f'describe "of/1" do\n{TEST}end\n'}),
        "moved": Case(NOTHING, {"CNNTest": "MovedNNTest"}, path="test/moved_NN_test.exs"),
        "reformatted": Case(NOTHING, {CHECK: f"# why\nassert({CHECK[7:]})"}),
        "moved into a helper": Case(REWORKED, HELPER),
    },
)
