import pytest

from keystone.ecosystems.commands.rewriting import rewriting_part
from tests.support.commands import folder_with, package


@pytest.mark.parametrize(
    "command",
    [
        "uv run ruff check . --fix",
        "npx prettier --write a.js",
        "yarn jest -u",
        "go test ./... -update",
        "UPDATE_SNAPSHOTS=1 cargo test",
        "pytest --snapshot-update",
        "python -m black .",
        "cargo +nightly fmt",
        "bundle exec rubocop -A",
        "./gradlew spotlessApply",
        "pre-commit run --all-files",
    ],
)
def test_rewriting_commands(tmp_path, command):
    assert rewriting_part(f"true && {command}", folder_with(tmp_path, {})) == command


@pytest.mark.parametrize(
    "command",
    [
        "black --check .",
        "cargo fmt --all -- --check",
        "ruff format --diff",
        "eslint --fix-dry-run .",
        "eslint --fix . --no-fix",
        "python -u -m pytest --fixtures",
        "echo run it with --fix",
        "mocha -u tdd",
    ],
)
def test_read_only_commands(tmp_path, command):
    assert rewriting_part(command, folder_with(tmp_path, {})) is None


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("npm run lint", package({"lint": "node --run js", "js": "eslint --fix"})),
        ("make lint", {"Makefile": "F = --fix\nlint: js\njs:\n\teslint $(F)\n"}),
        ("script/lint", {"script/lint": "#!/bin/sh\nmain() {\n  eslint --fix\n}\nmain\n"}),
        ("just lint", {"justfile": "lint: js\n\njs:\n    eslint --fix\n"}),
        ("task lint", {"Taskfile.yml": "tasks:\n  lint:\n    cmds:\n      - eslint --fix\n"}),
        (
            "task lint",
            {"Taskfile.yml": "tasks: {lint: {cmds: [{task: js}]}, js: eslint --fix}"},
        ),
        ("mise run lint", {"mise.toml": '[tasks.lint]\nrun = "eslint --fix"\n'}),
        ("turbo run lint", {"apps/a/package.json": '{"scripts": {"lint": "eslint --fix"}}'}),
    ],
)
def test_a_fixer_is_found_behind_a_script(tmp_path, command, files):
    assert rewriting_part(command, folder_with(tmp_path, files)) == "eslint --fix"


def test_a_fix_that_waits_for_an_option_is_none(tmp_path):
    script = '#!/bin/sh\nif [ "$1" = "--fix" ]; then\n  eslint --fix\nfi\neslint\n'
    assert rewriting_part("./lint", folder_with(tmp_path, {"lint": script})) is None


def test_a_build_may_format_the_file_that_it_generates(tmp_path):
    files = package({"build": "gen && prettier --write src/api.json"})
    assert rewriting_part("npm run build", folder_with(tmp_path, files)) is None
