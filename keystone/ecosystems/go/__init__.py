"""Go: `go test`, by its JSON events.

GOFLAGS could ask for them too, but it would also change what `go list` and `go vet` print.
"""

from keystone.ecosystems.protocol import (
    Commands,
    Ecosystem,
    Files,
    Linting,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

_VALUES = "-timeout -tags -coverprofile -covermode -coverpkg -ldflags"
_EVERYTHING = r"\./\.\.\.| work$"

ECOSYSTEM = Ecosystem(
    "go",
    Files(
        suffixes=(".go",),
        manifests="go.mod go.work",
        dependencies="go.sum",
        vendored="vendor testdata",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="go",
        tools=(
            Tool(
                Kind.TEST,
                "go test",
                _VALUES,
                r" --?run\b| --?tags[ =]\S*(?:integration|e2e)",
                " -short",
                _EVERYTHING,
            ),
            Tool(Kind.LINT, "golangci-lint run|go vet|staticcheck"),
            Tool(Kind.BUILD, "go build", _VALUES, needs=_EVERYTHING),
        ),
        task_runners="mage",
        formatters="(?:(?:go|golangci-lint) fmt|go fix)(?: |$)",
        rewriting_flags={"gofmt goimports gofumpt": "-w"},
        builds={r"go build \./\.\.\.": "go build -o /dev/null ./..."},
        installs="go (?:get|install|mod (?:download|tidy))",
        install_lines={
            "golangci-lint": "go install"
            " github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest"
        },
        includes=part("commands.includes"),
    ),
    Running(
        watchers={"go.sh": "go"},
        readers={"go": part("events.read_go_test")},
        borrowed="vendor",
        narrows="go test",
        select=part("affected.select"),
        only=part("narrowing.only"),
    ),
    TestCode(
        suffixes=(".go",),
        paths=r"_test\.go$",
        outline=part("source.outline"),
        mutation=part("mutation.syntax"),
        syntax_tree=part("source.syntax_tree"),
        settings={r".*_test\.go": part("settings.in_test_main")},
        options=Options(leave_out="-skip", keep_only="-run", switches="-short"),
        subtests=True,
    ),
    Linting(fix_settings=".golangci* golangci*", crashes="panic: "),
)
