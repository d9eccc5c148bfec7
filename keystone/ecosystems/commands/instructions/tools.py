"""The tools whose command lines we can read, by family: an ecosystem's name, or `other`."""

from keystone.ecosystems.protocol import Tool
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.model.commands import Kind

# A file that shows where a family's commands can run.
MANIFESTS = {
    **{x.name: f"{x.files.manifests} {x.commands.signs}".split() for x in ECOSYSTEMS},
    "other": ["Package.swift", "deno.json*", "build.zig", "build.sbt"],
    "tasks": ["[Mm]akefile*", "Rakefile", "[Jj]ustfile*", "Taskfile*", "*mise.toml", "script*"],
}
TOOLS = (
    *((each.name, tool) for each in ECOSYSTEMS for tool in each.commands.tools),
    ("other", Tool(Kind.TEST, r"(?:swift|deno|zig build|sbt) test")),
    ("other", Tool(Kind.BUILD, "(?:swift|zig) build")),
)
