""".NET: `dotnet test`, by its TRX files.

This follows the format's schema and documents, and has not been run against a real test framework.
"""

from keystone.ecosystems.protocol import (
    TEST_FOLDER,
    Commands,
    Ecosystem,
    Files,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

_VALUES = "-c --configuration -f --framework -v --verbosity -l --logger --collect"

ECOSYSTEM = Ecosystem(
    "dotnet",
    Files(
        suffixes=(".cs", ".fs", ".vb", ".razor", ".cshtml"),
        manifests="*.sln *.slnx *.csproj *.fsproj *.vbproj",
        dependencies="Directory.Packages.props packages.lock.json global.json [Nn]u[Gg]et.*",
        configuration="Directory.Build.* *.runsettings appsettings*.json",
        entry_points="Program.cs Startup.cs",
        frontend="*.razor *.cshtml",
        outputs="obj TestResults",
        generated=".trx .dll .pdb",
        build_state="obj",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="dotnet",
        tools=(
            Tool(Kind.TEST, r"dotnet test(?: \S+\.slnx?)?", _VALUES, " --(?:filter|no-build)"),
            Tool(Kind.LINT, "dotnet format", needs="--verify-no-changes"),
            Tool(Kind.BUILD, r"dotnet build(?: \S+\.slnx?)?", _VALUES),
        ),
        formatters="dotnet format(?: |$)",
    ),
    Running(
        watchers={"dotnet.sh": "dotnet"},
        readers={"dotnet": part("trx.read_dotnet_test")},
        no_coverage=".NET needs Coverlet: name its Cobertura report under [reports] coverage",
        summaries={
            "dotnet": r"(?P<text>(?:Passed|Failed)! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+).*"
        },
        unseen=r"\bdotnet\b",  # when it leaves no TRX file
    ),
    TestCode(
        suffixes=(".cs",),
        paths=rf"{TEST_FOLDER}|(Tests?|Specs)/|(Tests?|Fixture)\.cs$",
        outline=part("source.outline"),
        syntax_tree=part("source.syntax_tree"),
        settings={r".*\.(csproj|slnx?|runsettings)": part("settings.in_project")},
    ),
)
