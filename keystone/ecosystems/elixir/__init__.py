"""Elixir: ExUnit, under any Mix task."""

from keystone.ecosystems.protocol import (
    Commands,
    Ecosystem,
    Files,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

ECOSYSTEM = Ecosystem(
    "elixir",
    Files(
        suffixes=(".ex", ".exs", ".eex", ".heex"),
        manifests="mix.exs",
        configuration=".formatter.exs .credo.exs",
        entry_points="application.ex",
        frontend="*.eex *.heex",
        outputs="_build",
        generated=".beam",
        build_state="_build",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="mix elixir",
        tools=(
            Tool(
                Kind.TEST,
                "mix test",
                "--exclude --include --seed --max-cases --max-failures",
                " --(?:only|stale|failed)",
                " --exclude",
            ),
            Tool(Kind.LINT, "mix credo"),
            Tool(Kind.LINT, "mix format", needs="--check-formatted"),
            Tool(Kind.TYPECHECK, "mix dialyzer"),
            Tool(Kind.BUILD, "mix compile"),
        ),
        formatters="mix format(?: |$)",
        confirm=part("commands.not_fetched"),
        installs=r"mix deps\.get",
    ),
    Running(
        prepare=(part("runner.prepare"),),
        collect=(part("runner.collect"),),
        borrowed="deps",
    ),
    TestCode(
        suffixes=(".ex", ".exs"),
        paths=r"(^|/)test/|_test\.exs$",
        outline=part("source.outline"),
        syntax_tree=part("source.syntax_tree"),
        settings={r"test_helper\.exs|mix\.exs|test\.exs": part("settings.in_script")},
        options=Options(keep_only="--only", switches="--stale --failed"),
    ),
)
