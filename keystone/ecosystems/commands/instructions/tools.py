"""The tools whose command lines we can read, by family: an ecosystem's name, or `other`."""

from keystone.ecosystems.protocol import Tool
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.model.commands import Kind

# A file that shows where a family's commands can run.
MANIFESTS = {
    **{x.name: f"{x.files.manifests} {x.commands.signs}".split() for x in ECOSYSTEMS},
    "other": [
        *("*.sln*", "*.csproj", "Package.swift", "mix.exs", "deno.json*", "build.zig"),
        *("build.sbt", "composer.json", "CMakeLists.txt"),
    ],
    "tasks": ["[Mm]akefile*", "Rakefile", "[Jj]ustfile*", "Taskfile*", "*mise.toml", "script*"],
}
TOOLS = (
    *((each.name, tool) for each in ECOSYSTEMS for tool in each.commands.tools),
    ("other", Tool(Kind.TEST, r"(?:dotnet|swift|mix|deno|zig build|sbt) test|phpunit|ctest")),
    ("other", Tool(Kind.BUILD, "(?:dotnet|swift|zig) build|mix compile")),
)
