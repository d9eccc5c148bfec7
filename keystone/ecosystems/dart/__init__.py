"""Dart and Flutter, by the JSON reporter of package:test."""

from keystone.ecosystems.protocol import Commands, Ecosystem, Files, Running, Tool, parts_of
from keystone.model.commands import Kind

part = parts_of(__name__)

ECOSYSTEM = Ecosystem(
    "dart",
    Files(suffixes=(".dart",), manifests="pubspec.yaml", outputs=".dart_tool"),
    Commands(
        finders=(part("commands.find"),),
        programs="dart flutter",
        tools=(
            Tool(Kind.TEST, r"(?:fvm )?(?:flutter|dart) test", selects=" --(?:plain-)?name"),
            Tool(Kind.LINT, "(?:flutter|dart) analyze"),
        ),
        formatters="(?:dart|flutter) format(?: |$)",
        rewriting_flags={"dart": "--apply"},
    ),
    Running(
        watchers={"dart.sh": "dart flutter"},
        readers={"dart": part("events.read_dart_test")},
        no_coverage="run with --coverage, and name the LCOV file under [reports] coverage",
    ),
)
