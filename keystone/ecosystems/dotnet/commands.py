"""A .NET solution's or project's commands."""

import shlex

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

_VERBS = {Kind.TEST: "test", Kind.BUILD: "build"}
_PROJECTS = ("*.csproj", "*.fsproj", "*.vbproj")
_BRINGS_TESTS = r"(?i)Test\.Sdk|IsTestProject|xunit|nunit|mstest|tunit"


def find(folder: Folder, kind: Kind) -> Found | None:
    solutions = [*folder.matching("*.sln"), *folder.matching("*.slnx")]
    files = [*sorted(solutions, key=len), *(x for each in _PROJECTS for x in folder.matching(each))]
    if not files or kind not in _VERBS:
        return None
    places = (*_PROJECTS, "*.props")
    deeper = (f"**/{each}" for each in places) if solutions else places
    if kind is Kind.TEST and not folder.search(_BRINGS_TESTS, *deeper):
        return None
    # It refuses to choose among several. The shortest name is most likely the whole.
    chosen = f" {shlex.quote(files[0])}" if files[1:] else ""
    return Found(f"dotnet {_VERBS[kind]}{chosen}", f"{folder.shown(files[0])}:1")
