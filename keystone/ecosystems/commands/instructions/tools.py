"""The tools whose command lines we can read."""

from dataclasses import dataclass

from keystone.model.commands import Kind


@dataclass(frozen=True)
class Tool:
    """`start`, `selects`, `excludes` and `needs` are regular expressions over the command line."""

    kind: Kind
    family: str
    start: str
    values: tuple[str, ...] = ()  # options whose next word is not a file to test
    selects: str = ""  # it runs only chosen tests or packages
    excludes: str = ""  # it runs all but some
    needs: str = ""  # without this it would watch, write or cover one folder
    does_more: bool = False  # the tests are only one of its steps


# A file that shows where a family's commands can run.
MANIFESTS = {
    "node": ("package.json",),
    "python": ("pyproject.toml", "setup.py", "requirements*.txt", "pytest.ini", "manage.py"),
    "go": ("go.mod", "go.work"),
    "rust": ("Cargo.toml",),
    "ruby": ("Gemfile",),
    "dart": ("pubspec.yaml",),
    "jvm": ("pom.xml", "build.gradle*", "settings.gradle*"),
    "other": (
        *("*.sln*", "*.csproj", "Package.swift", "mix.exs", "deno.json*", "build.zig"),
        *("build.sbt", "composer.json", "CMakeLists.txt"),
    ),
    "tasks": ("[Mm]akefile*", "Rakefile", "[Jj]ustfile*", "Taskfile*", "*mise.toml", "script*"),
}

_JS = ("--config", "-c", "--reporter", "--maxWorkers", "--require", "--import")
_JS_SELECTS = r" (?:-[tgfw]\b|--(?:test-?[NnPp]a|project|selectProjects|findRelated))"
_GO = ("-timeout", "-tags", "-coverprofile", "-covermode", "-coverpkg", "-ldflags")
_GO_EVERYTHING = r"\./\.\.\.| work$"
_CARGO = ("--features", "-F", "--profile", "-P", "--target", "--exclude", "-D", "-W", "-A")
_CARGO_SELECTS = r" (?:-p|-E|--(?:package|test|doc|bin|example|ignored|manifest-path))(?:[ =]|$)"
_PYTEST = (
    "-n",
    "-m",
    "-c",
    "-p",
    "-o",
    "-W",
    "--cov",
    "--cov-report",
    "--tb",
    "--ignore",
    "--dist",
)
_OPTIONS = r"(?: -\S+)*"
_MAVEN, _MAVEN_SELECTS = rf"mvnw?{_OPTIONS}(?: clean)?", r" -(?:D(?:it\.)?test=|pl|Dgroups|P|f )"
_MAVEN_SKIPS = rf"{_MAVEN_SELECTS}|skip"
_GRADLE = rf"gradlew?{_OPTIONS}(?: clean)?"
_CARGO_START = r"cargo(?: \+\S+)?"

TOOLS = (
    Tool(
        Kind.TEST,
        "python",
        r"py\.?test",
        _PYTEST,
        selects=r" (?:-k|-m (?!not ))",
        excludes=r" (?:-m not |--ignore|--deselect)",
    ),
    Tool(Kind.TEST, "python", r"unittest(?: discover)?", ("-p", "-t"), selects=" -k"),
    Tool(Kind.TEST, "python", r"(?:python )?(?:\./)?manage\.py test", selects=" (?:-k|--tag)"),
    Tool(Kind.TEST, "python", r"hatch test"),
    Tool(Kind.TEST, "python", r"tox(?= $)"),
    Tool(Kind.TEST, "node", r"jest|mocha|ava|bun test|node --test", _JS, _JS_SELECTS),
    Tool(Kind.TEST, "node", r"vitest(?: run)?", _JS, _JS_SELECTS, needs=r" (?:--)?run\b"),
    Tool(Kind.TEST, "go", "go test", _GO, r" --?(?:run|tags)\b", " -short", _GO_EVERYTHING),
    Tool(Kind.TEST, "rust", f"{_CARGO_START} test", _CARGO, _CARGO_SELECTS, " --(?:lib|bins)"),
    Tool(Kind.TEST, "rust", "cargo nextest run", _CARGO, _CARGO_SELECTS, " --(?:lib|bins)"),
    Tool(Kind.TEST, "ruby", "rspec", ("--format", "--tag"), r" (?:-e|--tag (?!~))", " --tag ~"),
    Tool(Kind.TEST, "ruby", "rails test", selects=" -n"),
    Tool(Kind.TEST, "dart", r"(?:fvm )?(?:flutter|dart) test", selects=" --(?:plain-)?name"),
    Tool(Kind.TEST, "jvm", f"{_MAVEN} test", selects=_MAVEN_SKIPS),
    Tool(Kind.TEST, "jvm", f"{_GRADLE} test", selects=" --tests"),
    Tool(Kind.TEST, "jvm", f"{_MAVEN} verify", selects=_MAVEN_SKIPS, does_more=True),
    Tool(Kind.TEST, "jvm", f"{_GRADLE} check", selects=" -x", does_more=True),
    Tool(Kind.TEST, "other", r"(?:dotnet|swift|mix|deno|zig build|sbt) test|phpunit|ctest"),
    Tool(Kind.LINT, "python", "ruff check|flake8|pylint", selects=" --select"),
    Tool(Kind.LINT, "node", "eslint|oxlint|biome (?:check|lint|ci)", ("--ext", *_JS)),
    Tool(Kind.LINT, "go", "golangci-lint run|go vet|staticcheck"),
    Tool(Kind.LINT, "rust", f"{_CARGO_START} clippy", _CARGO, _CARGO_SELECTS),
    Tool(Kind.LINT, "ruby", "rubocop|standardrb", selects=" --only"),
    Tool(Kind.LINT, "dart", "(?:flutter|dart) analyze"),
    Tool(Kind.LINT, "jvm", f"{_GRADLE} (?:lint|ktlintCheck|detekt|spotlessCheck)"),
    Tool(Kind.TYPECHECK, "python", "mypy", needs=r"^mypy$| [^-]"),
    Tool(Kind.TYPECHECK, "python", "(?:based)?pyright|ty check|pyrefly check"),
    Tool(Kind.TYPECHECK, "node", "(?:vue-)?tsc", ("-p", "--project"), needs="--noEmit"),
    Tool(Kind.BUILD, "python", "(?:uv|poetry|hatch) build"),
    Tool(Kind.BUILD, "go", "go build", _GO, needs=_GO_EVERYTHING),
    Tool(Kind.BUILD, "rust", f"{_CARGO_START} build", _CARGO, _CARGO_SELECTS),
    Tool(Kind.BUILD, "jvm", f"{_MAVEN} (?:compile|package)", selects=_MAVEN_SELECTS),
    Tool(Kind.BUILD, "jvm", f"{_GRADLE} (?:assemble|build)", ("-x",)),
    Tool(Kind.BUILD, "other", "(?:dotnet|swift|zig) build|mix compile"),
    Tool(Kind.E2E, "node", "playwright test", _JS, _JS_SELECTS),
)
